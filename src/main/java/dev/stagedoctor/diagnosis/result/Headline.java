package dev.stagedoctor.diagnosis.result;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts findings into one line. */
public final class Headline {
    private static final double TRIFLE_SECONDS = 5;

    private Headline() {}

    public static String of(List<Finding> findings) {
        long more = findings.size() - 1L;
        return ofFirst(findings)
                + (more == 0 ? "" : " There " + (more == 1 ? "is " : "are ") + Units.count(more, "more finding") + ".");
    }

    /** The first of the findings, which is the one that matters most. */
    public static String ofFirst(List<Finding> findings) {
        Finding first = findings.get(0);
        String suspect = suspect(first.hotKey());
        double seconds = findings.stream()
                .mapToDouble(finding -> Objects.requireNonNullElse(finding.secondsLost(), TRIFLE_SECONDS))
                .sum();
        String calm =
                seconds < TRIFLE_SECONDS && findings.stream().allMatch(finding -> finding.severity() == Severity.INFO)
                        ? "Nothing serious. "
                        : "";
        return calm + title(first) + (suspect.isEmpty() ? "" : "; " + suspect) + ".";
    }

    /** Such as "Data skew in stage 7 (join on user_id) cost 14 min". */
    public static String title(Finding finding) {
        if (finding.cause() == Verdict.JOB_FAILURE) {
            return "A job failed";
        }
        String where = finding.stages().isEmpty()
                ? ""
                : " in "
                        + (finding.stages().size() > 3
                                ? Units.count(finding.stages().size(), "stage")
                                : Units.named("stage", finding.stages()));
        HotKey key = finding.hotKey();
        String what = key != null
                ? " ("
                        + (finding.operator() == Operator.UNKNOWN
                                ? "shuffle"
                                : finding.operator().name().toLowerCase(Locale.ROOT))
                        + " on " + Units.list(key.columns()) + ")"
                : finding.cause() == Verdict.SLOW_EXECUTOR
                                && !finding.executors().isEmpty()
                        ? " (" + Units.named("executor", finding.executors()) + ")"
                        : "";
        Double seconds = finding.secondsLost();
        String cost = finding.failedRun()
                ? " failed the run"
                : seconds == null || seconds < 1 ? "" : " cost about " + Units.time(seconds * 1000);
        return finding.cause().label() + where + what + cost;
    }

    /** A confirmed key can be personal data and headlines travel, so only a placeholder is named. */
    private static String suspect(@Nullable HotKey key) {
        return key != null && key.likely() && key.confirmed().isEmpty()
                ? "the hot key is most likely "
                        + Units.value(key.candidates().get(0).value())
                : "";
    }
}
