package dev.stagedoctor.diagnosis.cause;

import dev.stagedoctor.diagnosis.attribution.Attribution;
import dev.stagedoctor.diagnosis.attribution.Samples;
import dev.stagedoctor.diagnosis.result.Figure;
import dev.stagedoctor.diagnosis.result.Symptom;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.run.Metric;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Spill or garbage collection across the stage that no other cause explains. */
final class MemoryPressure {
    private static final double GC_SHARE = 0.2;
    /** What a healthy JVM spends. */
    private static final double USUAL_GC_SHARE = 0.05;

    private static final double SPILLING_SHARE = 0.2;

    private MemoryPressure() {}

    static Optional<Draft> find(StageFacts facts) {
        return collecting(facts).or(() -> spilling(facts));
    }

    private static Optional<Draft> collecting(StageFacts facts) {
        Samples samples = facts.samples();
        if (samples.sum(Metric.GC_TIME) < StageFacts.FLOOR_MS) {
            return Optional.empty();
        }
        Attribution attribution = facts.attribution();
        IntPredicate ordinary = sample -> !attribution.lostTimeTo(Attribution.Blame.INPUT, sample)
                && !attribution.lostTimeTo(Attribution.Blame.OUTPUT, sample)
                && !attribution.lostTimeTo(Attribution.Blame.EXECUTOR, sample);
        double share = SlowExecutor.gcShare(samples, samples.all().filter(ordinary));
        if (share < GC_SHARE) {
            return Optional.empty();
        }
        double savedMs = facts.replay()
                .savedByDropping(sample -> ordinary.test(sample)
                        ? Math.max(0, samples.gcMs(sample) - USUAL_GC_SHARE * samples.runMs(sample))
                        : 0);
        return savedMs < Math.max(StageFacts.FLOOR_MS, 2 * USUAL_GC_SHARE * facts.lengthMs())
                ? Optional.empty()
                : Optional.of(draft(facts, Symptom.GARBAGE_COLLECTION, savedMs)
                        .with(Figure.GC_PERCENT, 100 * share)
                        .say("Garbage collection took " + Units.percent(share)
                                + " of the tasks' time, and not on one executor alone: the heap is too full."));
    }

    private static Optional<Draft> spilling(StageFacts facts) {
        Spill spill = Spill.of(facts);
        int tasks = facts.samples().count();
        if (spill.tasks() < Math.max(2, SPILLING_SHARE * tasks) || facts.lengthMs() < StageFacts.FLOOR_MS) {
            return Optional.empty();
        }
        return Optional.of(draft(facts, Symptom.SPILL, spill.savedMs())
                .with(Figure.AFFECTED_TASKS, spill.tasks())
                .with(Figure.SPILL_BYTES, (double) spill.bytes())
                .say(spill.tasks() + " of " + Units.count(tasks, "task") + " with ordinary input spilled, "
                        + Units.bytes(spill.bytes()) + " in all: tasks are at the edge of their share of memory."));
    }

    private static Draft draft(StageFacts facts, Symptom symptom, double savedMs) {
        return facts.draft(Verdict.MEMORY_PRESSURE, symptom, savedMs)
                .with(Figure.TOTAL_BYTES, (double) facts.samples().totalBytes())
                .with(Figure.SUGGESTED_PARTITIONS, 2.0 * facts.plannedTasks());
    }
}
