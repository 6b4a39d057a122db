package dev.stagedoctor.diagnosis.attribution;

import dev.stagedoctor.diagnosis.stats.Steps;
import dev.stagedoctor.run.Executor;
import dev.stagedoctor.run.Run;
import dev.stagedoctor.run.Stage;
import dev.stagedoctor.run.Tasks;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The slots that the application had over time, and what kept them busy. */
public final class Cluster {
    private final IdentityHashMap<Stage, @Nullable Span> spans = new IdentityHashMap<>();
    private final Map<String, Long> firstFinishMs = new HashMap<>();
    private final Steps slots;
    private final Steps hasSlots;
    private final Steps runningTasks;
    private final Steps stageShare;

    public Cluster(Run run) {
        SortedMap<Long, Double> slotChanges = new TreeMap<>();
        double taskCpus = Math.max(1, run.settings().number("spark.task.cpus", 1));
        for (Executor executor : run.executors()) {
            long removedMs = Objects.requireNonNullElse(executor.removedMs(), Long.MAX_VALUE / 2);
            raise(slotChanges, executor.addedMs(), removedMs, Math.floor(executor.cores() / taskCpus));
        }
        SortedMap<Long, Double> taskChanges = new TreeMap<>();
        SortedMap<Long, Double> stageChanges = new TreeMap<>();
        for (Stage stage : run.stages()) {
            Span span = Span.of(stage);
            spans.put(stage, span);
            if (span != null && span.lengthMs() > 0) {
                raise(taskChanges, span.fromMs(), span.toMs(), (double) span.taskMs() / span.lengthMs());
                raise(stageChanges, span.fromMs(), span.toMs(), 1);
            }
            // Where the executors' arrival is not in the input, their earlier tasks may not be either.
            if (!run.executors().isEmpty()) {
                noteFirstFinishes(stage.tasks());
            }
        }
        slots = new Steps(slotChanges, DoubleUnaryOperator.identity());
        hasSlots = new Steps(slotChanges, Math::signum);
        runningTasks = new Steps(taskChanges, DoubleUnaryOperator.identity());
        stageShare = new Steps(stageChanges, stages -> 1 / Math.max(1, stages));
    }

    private static void raise(SortedMap<Long, Double> changes, long from, long to, double by) {
        changes.merge(from, by, Double::sum);
        changes.merge(Math.max(from, to), -by, Double::sum);
    }

    private void noteFirstFinishes(Tasks tasks) {
        long[] first = tasks.firstFinishes();
        for (int placement = 0; placement < first.length; placement++) {
            firstFinishMs.merge(tasks.placements().get(placement).executor(), first[placement], Math::min);
        }
    }

    public @Nullable Span span(Stage stage) {
        return spans.get(stage);
    }

    /** Tasks launched before this time found the executor's JVM cold. */
    long warmFromMs(String executor) {
        return firstFinishMs.getOrDefault(executor, 0L);
    }

    /** The most slots at the start, middle or end of the span; 0 where the input does not describe the cluster. */
    public int slots(Span span) {
        return (int) Math.max(
                slots.at(span.fromMs()),
                Math.max(slots.at(span.fromMs() + span.lengthMs() / 2), slots.at(span.toMs())));
    }

    public double meanSlots(long fromMs, long toMs) {
        return slots.mean(fromMs, toMs);
    }

    public long msWithoutExecutors(long fromMs, long toMs) {
        return Math.round(Math.max(0, toMs - fromMs) * (1 - hasSlots.mean(fromMs, toMs)));
    }

    /** The slots that other stages left to the one with this span. */
    public int freeSlots(Span span) {
        double others =
                runningTasks.mean(span.fromMs(), span.toMs()) - (double) span.taskMs() / Math.max(1, span.lengthMs());
        return (int) Math.max(0, Math.round(slots(span) - Math.max(0, others)));
    }

    /** What the run gains if a stage ends earlier. Stages that run side by side share that time between them. */
    public double wallMs(Span span, double savedMs) {
        return savedMs * stageShare.mean(span.toMs() - Math.min((long) savedMs, span.lengthMs()), span.toMs() - 1);
    }
}
