package dev.stagedoctor.pipeline;

import dev.stagedoctor.diagnosis.result.ApplicationReport;
import dev.stagedoctor.diagnosis.result.Report;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Summary;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.pipeline.Gate.Rule;
import dev.stagedoctor.pipeline.Gate.Violation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells when the absence of findings proves nothing. */
public final class Doubts {
    private static final double MAX_UNJUDGED_SHARE = 0.1;

    private Doubts() {}

    /** Whether the report covers all of a run that did all its work, so that other runs can be measured against it. */
    public static boolean isWhole(Report report, Policy policy) {
        return about(report, policy).isEmpty()
                && report.summary().application().outcome() != ApplicationReport.Result.FAILED;
    }

    static Optional<Violation> about(Report report, Policy policy) {
        Summary summary = report.summary();
        if (summary.verdict() == Verdict.INCONCLUSIVE) {
            return inconclusive(summary.sendInstead());
        }
        ApplicationReport application = summary.application();
        // Stage JSON names no application, and so has no end to reach.
        boolean fromLog = application.id() != null || application.sparkVersion() != null;
        if (fromLog && !application.complete() && !policy.allowIncomplete()) {
            return Optional.of(Violation.ofRun(
                    Rule.INCOMPLETE_LOG,
                    "The log does not reach the application's end: it is still running, or its driver was killed."
                            + " Where logs never do, set allowIncomplete in the policy."));
        }
        List<StageReport> unjudged = report.stages().stream()
                .filter(stage -> stage.verdict() == Verdict.INCONCLUSIVE)
                .toList();
        if (taskTime(unjudged) > MAX_UNJUDGED_SHARE * taskTime(report.stages())) {
            return inconclusive(unjudged.get(0).sendInstead());
        }
        return Optional.empty();
    }

    private static long taskTime(List<StageReport> stages) {
        return stages.stream().mapToLong(stage -> stage.totals().runTimeMs()).sum();
    }

    private static Optional<Violation> inconclusive(@Nullable String sendInstead) {
        return Optional.of(Violation.ofRun(
                Rule.INCONCLUSIVE,
                Objects.requireNonNullElse(sendInstead, "The input cannot tell whether the run is healthy.")));
    }
}
