package dev.stagedoctor.pipeline.profile;

import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Join;
import dev.stagedoctor.diagnosis.result.Operator;
import dev.stagedoctor.diagnosis.result.Report;
import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.Site;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.diagnosis.result.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names findings by what does not change between runs: their cause, and their place in the query. */
final class FindingTracker {
    /** These strike whichever stage happens to be running. */
    private static final Set<Verdict> PLACELESS = Set.of(
            Verdict.SLOW_EXECUTOR,
            Verdict.EXECUTOR_LOST,
            Verdict.FETCH_WAIT,
            Verdict.DRIVER_BOUND,
            Verdict.WAITING_FOR_EXECUTORS);

    private static final int ID_DIGITS = 10;

    private final Map<Integer, StageReport> stages = new HashMap<>();

    private FindingTracker(Report report) {
        report.stages().forEach(stage -> stages.putIfAbsent(stage.stageId(), stage));
    }

    static List<TrackedFinding> track(Report report) {
        FindingTracker tracker = new FindingTracker(report);
        Map<String, List<Finding>> byId = report.summary().findings().stream()
                .collect(Collectors.groupingBy(tracker::id, LinkedHashMap::new, Collectors.toList()));
        return byId.entrySet().stream()
                .map(same -> tracker.merge(same.getKey(), same.getValue()))
                .toList();
    }

    private TrackedFinding merge(String id, List<Finding> findings) {
        Finding costliest = findings.get(0);
        Join join = costliest.site().join();
        return new TrackedFinding(
                id,
                costliest.cause(),
                title(costliest),
                likelyKey(costliest.hotKey()),
                Collections.max(findings.stream().map(Finding::severity).toList()),
                findings.stream().anyMatch(Finding::failedRun),
                findings.stream()
                        .map(Finding::secondsLost)
                        .filter(Objects::nonNull)
                        .reduce(Double::sum)
                        .orElse(null),
                findings.stream()
                        .flatMap(finding -> finding.stages().stream())
                        .distinct()
                        .toList(),
                join == null ? null : JoinPlan.name(join),
                costliest.remedies().stream()
                        .map(remedy -> new TrackedFinding.Advised(
                                remedy.id(), List.copyOf(remedy.settings().keySet())))
                        .toList());
    }

    private String id(Finding finding) {
        String place = place(finding);
        if (place.isEmpty()) {
            return finding.cause().name();
        }
        String digest = UUID.nameUUIDFromBytes(place.getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "");
        return finding.cause() + "-" + digest.substring(0, ID_DIGITS);
    }

    private String place(Finding finding) {
        StageReport stage = stageOf(finding);
        if (stage == null) {
            return "";
        }
        Site site = finding.site();
        if (site.join() != null) {
            return JoinPlan.name(site.join());
        }
        // A stage's shape changes with any edit to the query; its table and key outlive most.
        List<String> columns = columns(finding);
        String table = JoinPlan.tableName(site.table());
        return columns.isEmpty() && table.isEmpty()
                ? stage.fingerprint()
                : finding.operator() + " " + table + " " + columns;
    }

    private @Nullable StageReport stageOf(Finding finding) {
        return PLACELESS.contains(finding.cause()) || finding.stages().isEmpty()
                ? null
                : stages.get(finding.stages().get(0));
    }

    private static List<String> columns(Finding finding) {
        if (finding.hotKey() != null) {
            return finding.hotKey().columns();
        }
        Shuffle shuffle = finding.site().shuffle();
        return shuffle == null
                ? List.of()
                : shuffle.keys().stream().map(Shuffle.Key::column).toList();
    }

    private String title(Finding finding) {
        String cause = finding.cause().label();
        StageReport stage = stageOf(finding);
        if (stage == null) {
            return cause;
        }
        List<String> columns = columns(finding);
        return columns.isEmpty() || finding.operator() == Operator.UNKNOWN
                ? cause + " in \"" + stage.name() + "\""
                : cause + " in the " + finding.operator().name().toLowerCase(Locale.ROOT) + " on "
                        + String.join(", ", columns);
    }

    private static @Nullable String likelyKey(@Nullable HotKey key) {
        if (key == null || key.candidates().isEmpty()) {
            return null;
        }
        return Units.value(key.candidates().get(0).value());
    }
}
