package dev.stagedoctor.diagnosis.tables;

import dev.stagedoctor.diagnosis.result.TaskSample;
import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Outcome;
import dev.stagedoctor.run.Tasks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the tasks that plots show: the longest, the biggest, failed ones, and an even spread of the rest. */
public final class TaskSampler {
    private TaskSampler() {}

    public static @Nullable TaskSample of(Tasks tasks, long startMs, int limit) {
        if (tasks.size() == 0) {
            return null;
        }
        int[] rows = tasks.size() <= limit ? IntStream.range(0, tasks.size()).toArray() : choose(tasks, limit);
        boolean[] succeeded = new boolean[rows.length];
        for (int at = 0; at < rows.length; at++) {
            succeeded[at] = tasks.outcome(rows[at]) == Outcome.SUCCESS;
        }
        return new TaskSample(
                tasks.size(),
                Arrays.stream(rows).map(tasks::partition).toArray(),
                Arrays.stream(rows)
                        .mapToObj(row ->
                                tasks.placements().get(tasks.placement(row)).executor())
                        .toArray(String[]::new),
                column(rows, row -> tasks.launchMs(row) < 0 ? Tasks.ABSENT : tasks.launchMs(row) - startMs),
                column(rows, tasks::durationMs),
                column(
                        rows,
                        row -> tasks.get(Metric.INPUT_BYTES, row) < 0 && tasks.get(Metric.SHUFFLE_READ_BYTES, row) < 0
                                ? Tasks.ABSENT
                                : tasks.bytesRead(row)),
                column(
                        rows,
                        row -> tasks.get(Metric.INPUT_ROWS, row) < 0 && tasks.get(Metric.SHUFFLE_READ_ROWS, row) < 0
                                ? Tasks.ABSENT
                                : tasks.rowsRead(row)),
                succeeded);
    }

    private static int[] choose(Tasks tasks, int limit) {
        int extremes = limit / 12;
        BitSet chosen = new BitSet();
        for (IntToLongFunction figure :
                List.<IntToLongFunction>of(tasks::durationMs, tasks::bytesRead, tasks::rowsRead)) {
            highest(tasks.size(), figure, extremes).forEach(chosen::set);
        }
        IntStream.range(0, tasks.size())
                .filter(row -> tasks.outcome(row) != Outcome.SUCCESS)
                .limit(extremes)
                .forEach(chosen::set);
        int rest = limit - chosen.cardinality();
        IntStream.range(0, rest).forEach(at -> chosen.set((int) ((long) at * (tasks.size() - 1) / (rest - 1))));
        return chosen.stream().toArray();
    }

    private static Collection<Integer> highest(int rows, IntToLongFunction figure, int count) {
        PriorityQueue<Integer> kept = new PriorityQueue<>(Comparator.comparingLong(figure::applyAsLong));
        long least = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            if (figure.applyAsLong(row) > least) {
                kept.add(row);
                if (kept.size() > count) {
                    least = figure.applyAsLong(kept.remove());
                }
            }
        }
        return kept;
    }

    private static long[] column(int[] rows, IntToLongFunction figure) {
        long[] values = new long[rows.length];
        Arrays.setAll(values, at -> figure.applyAsLong(rows[at]));
        return values;
    }
}
