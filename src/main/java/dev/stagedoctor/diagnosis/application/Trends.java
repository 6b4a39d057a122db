package dev.stagedoctor.diagnosis.application;

import dev.stagedoctor.diagnosis.cause.Draft;
import dev.stagedoctor.diagnosis.cause.Severities;
import dev.stagedoctor.diagnosis.cause.StageFacts;
import dev.stagedoctor.diagnosis.plan.StageNames;
import dev.stagedoctor.diagnosis.result.Figure;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Symptom;
import dev.stagedoctor.diagnosis.result.Trend;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.diagnosis.stats.Stats;
import dev.stagedoctor.run.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Treats the repeated stages of a stream or a loop as one shape, and says where its duration is heading. */
public final class Trends {
    private static final int LEAST_REPEATS = 10;
    private static final int LEAST_BATCHES = 6;
    private static final double CHANGE = 1.5;
    private static final long LEAST_CHANGE_MS = 100;
    private static final int SHOWN = 20;

    private final List<Trend> trends = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();

    public Trends(List<StageReport> stages, Severities severities) {
        stages.stream()
                .filter(stage ->
                        stage.status() == Stage.Status.COMPLETE && stage.attemptId() == 0 && stage.durationMs() != null)
                .filter(stage -> !stage.name().equals(StageNames.FILE_LISTING))
                .collect(Collectors.groupingBy(StageReport::fingerprint, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(shape ->
                        shape.size() >= (shape.get(0).streamingBatch() == null ? LEAST_REPEATS : LEAST_BATCHES))
                .forEach(shape -> follow(shape, severities));
        trends.sort(Comparator.comparingLong(trend -> -trend.totalMs()));
    }

    private void follow(List<StageReport> shape, Severities severities) {
        int third = shape.size() / 3;
        List<StageReport> first = shape.subList(0, third);
        List<StageReport> last = shape.subList(shape.size() - third, shape.size());
        long firstMs = quantile(first, Trends::durationMs, 0.5);
        long lastMs = quantile(last, Trends::durationMs, 0.5);
        // The bulk of both thirds must lie apart, or a shape that varies anyway would seem to drift.
        boolean slowing = isRise(firstMs, lastMs)
                && quantile(last, Trends::durationMs, 0.25) > quantile(first, Trends::durationMs, 0.75);
        Trend.Direction direction = slowing
                ? Trend.Direction.SLOWING
                : isRise(lastMs, firstMs) ? Trend.Direction.QUICKENING : Trend.Direction.STEADY;
        StageReport sample = shape.get(0);
        Trend trend = new Trend(
                sample.fingerprint(),
                sample.name(),
                sample.stageId(),
                shape.size(),
                shape.stream().mapToLong(Trends::durationMs).sum(),
                firstMs,
                lastMs,
                quantile(first, stage -> stage.totals().rows(), 0.5),
                quantile(last, stage -> stage.totals().rows(), 0.5),
                direction);
        trends.add(trend);
        long lostMs = shape.stream()
                .skip(third)
                .mapToLong(stage -> durationMs(stage) - firstMs)
                .sum();
        if (slowing && lostMs >= Math.max(StageFacts.FLOOR_MS, 0.05 * 1000 * severities.runSeconds())) {
            findings.add(draft(trend, lostMs)
                    .finish(
                            last.stream()
                                    .sorted(Comparator.comparingLong(stage -> -durationMs(stage)))
                                    .map(StageReport::stageId)
                                    .toList(),
                            severities));
        }
    }

    private static Draft draft(Trend trend, long lostMs) {
        boolean growing = trend.lastRows() > 0 && trend.lastRows() >= (1 + CHANGE) / 2 * trend.firstRows();
        return new Draft(Verdict.SLOWING_BATCHES, growing ? Symptom.GROWING_INPUT : null)
                .losing((double) lostMs)
                .with(Figure.REPEATS, trend.repeats())
                .with(Figure.FIRST_MS, (double) trend.firstMs())
                .with(Figure.LAST_MS, (double) trend.lastMs())
                .say("One stage shape (" + trend.name() + ") ran " + trend.repeats() + " times and slowed from "
                        + Units.time((double) trend.firstMs()) + " to " + Units.time((double) trend.lastMs()) + ".")
                .say(
                        growing
                                ? "Its input grew from " + Units.number((double) trend.firstRows()) + " to "
                                        + Units.count(trend.lastRows(), "row") + "."
                                : "Its input did not grow, so state, lineage or the cluster is the likely cause.");
    }

    private static boolean isRise(long fromMs, long toMs) {
        return toMs >= Math.max(CHANGE * fromMs, (double) (fromMs + LEAST_CHANGE_MS));
    }

    private static long durationMs(StageReport stage) {
        return Objects.requireNonNullElse(stage.durationMs(), 0L);
    }

    private static long quantile(List<StageReport> stages, ToLongFunction<StageReport> figure, double quantile) {
        return (long) Stats.quantile(
                stages.stream()
                        .mapToDouble(stage -> (double) figure.applyAsLong(stage))
                        .toArray(),
                quantile);
    }

    /** The shapes that took the most time. */
    public List<Trend> trends() {
        return trends.stream().limit(SHOWN).toList();
    }

    public List<Finding> findings() {
        return findings;
    }
}
