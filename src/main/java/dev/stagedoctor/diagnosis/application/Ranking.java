package dev.stagedoctor.diagnosis.application;

import dev.stagedoctor.diagnosis.cause.Severities;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Symptom;
import dev.stagedoctor.diagnosis.result.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Orders findings by what they cost, and reports a problem that repeats over many stages once. */
public final class Ranking {
    /** Of what failed a run, the first to happen stays first. */
    public static final Comparator<Finding> COSTLIEST_FIRST = Comparator.comparing(
                    (Finding finding) -> !finding.failedRun())
            .thenComparingDouble(
                    finding -> finding.failedRun() ? 0 : -Objects.requireNonNullElse(finding.secondsLost(), 0.0));

    private Ranking() {}

    public static List<Finding> merge(List<StageReport> stages, List<Finding> ofApplication, Severities severities) {
        Map<List<Object>, List<Finding>> problems = new LinkedHashMap<>();
        for (StageReport stage : stages) {
            for (Finding finding : stage.findings()) {
                problems.computeIfAbsent(
                                List.of(finding.cause(), finding.failedRun(), subject(finding, stage)),
                                key -> new ArrayList<>())
                        .add(finding);
            }
        }
        return Stream.concat(problems.values().stream().map(same -> merge(same, severities)), ofApplication.stream())
                .sorted(COSTLIEST_FIRST)
                .toList();
    }

    /** What one cure would be applied to. */
    private static Object subject(Finding finding, StageReport stage) {
        HotKey key = finding.hotKey();
        Optional<Table> table = Optional.ofNullable(finding.site().table());
        Optional<Symptom> symptom = Optional.ofNullable(finding.symptom());
        Shuffle shuffle = finding.site().shuffle();
        if (key != null) {
            return List.of(
                    key.columns(),
                    table,
                    finding.operator(),
                    key.candidates().stream().limit(1).toList());
        }
        return switch (finding.cause()) {
            case SLOW_EXECUTOR -> List.of(finding.executors(), finding.hosts());
            case WAITING_FOR_EXECUTORS, EXECUTOR_LOST, FETCH_WAIT, MEMORY_PRESSURE, OUT_OF_MEMORY -> symptom;
            case SMALL_FILES -> List.of(table, finding.operator());
            case TOO_FEW_PARTITIONS, TOO_MANY_PARTITIONS ->
                shuffle != null && shuffle.origin() == Shuffle.Origin.OPERATOR
                        ? symptom
                        : shuffle == null
                                        && table.filter(known -> !known.name().isEmpty())
                                                .isPresent()
                                ? List.of(symptom, table)
                                : List.of(symptom, stage.fingerprint());
            default -> List.of(symptom, stage.fingerprint());
        };
    }

    private static Finding merge(List<Finding> same, Severities severities) {
        same.sort(COSTLIEST_FIRST);
        Finding worst = same.get(0);
        List<Integer> stages = same.stream()
                .flatMap(finding -> finding.stages().stream())
                .distinct()
                .toList();
        Double seconds = worst.secondsLost() == null
                ? null
                : Math.round(10
                                * same.stream()
                                        .map(Finding::secondsLost)
                                        .filter(Objects::nonNull)
                                        .mapToDouble(Double::doubleValue)
                                        .sum())
                        / 10.0;
        String summary =
                stages.size() == 1 ? worst.summary() : "Stage " + stages.get(0) + " is the worst. " + worst.summary();
        return worst.withLoss(severities.of(worst.failedRun(), seconds), seconds, summary, stages);
    }
}
