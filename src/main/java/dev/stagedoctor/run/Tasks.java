package dev.stagedoctor.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ended task attempts of one stage attempt, a row each, in primitive columns. */
public final class Tasks {
    /** Stands for a figure that the input lacks. Real figures are never negative. */
    public static final long ABSENT = -1;

    private static final Outcome[] OUTCOMES = Outcome.values();
    private static final int METRICS = Metric.values().length;

    private final List<Placement> placements = new ArrayList<>();
    private final Map<Placement, Integer> placementIndexes = new HashMap<>();
    private final Map<Integer, String> failures = new HashMap<>();
    private final Column[] metrics = new Column[METRICS];
    private final Column launchMs = new Column();
    private final Column finishMs = new Column();
    private final Column partition = new Column();
    private final Column placement = new Column();
    private final Column outcome = new Column();
    private final Column speculative = new Column();
    private int size;

    public Tasks() {
        Arrays.setAll(metrics, metric -> new Column());
    }

    /** Where a task ran. An input that does not say leaves the names empty. */
    public record Placement(String executor, String host) {}

    /** One task on its way into the columns. Readers reuse it. */
    public static final class Row {
        public final long[] metrics = new long[METRICS];
        public long launchMs = ABSENT;
        public long finishMs = ABSENT;
        /** {@code Partition ID}, or {@code Index} where the input has none. */
        public int partition;

        public Placement placement = new Placement("", "");
        public Outcome outcome = Outcome.SUCCESS;
        public boolean speculative;
        /** The exception's class and the start of its message, or why the executor was lost. */
        public @Nullable String failure;

        public Row() {
            Arrays.fill(metrics, ABSENT);
        }
    }

    /** Copies the row in, and returns its number. */
    public int add(Row row) {
        for (int metric = 0; metric < METRICS; metric++) {
            metrics[metric].add(size, row.metrics[metric]);
        }
        launchMs.add(size, row.launchMs);
        finishMs.add(size, row.finishMs);
        partition.add(size, row.partition);
        Integer known = placementIndexes.get(row.placement);
        placement.add(size, known == null ? addPlacement(row.placement) : known);
        outcome.add(size, row.outcome.ordinal());
        speculative.add(size, row.speculative ? 1 : 0);
        if (row.failure != null) {
            failures.put(size, row.failure);
        }
        return size++;
    }

    private int addPlacement(Placement added) {
        placementIndexes.put(added, placements.size());
        placements.add(added);
        return placements.size() - 1;
    }

    public int size() {
        return size;
    }

    public long get(Metric metric, int row) {
        return metrics[metric.ordinal()].get(row);
    }

    /** Whether all rows have the same figure, or all lack it. */
    public boolean isConstant(Metric metric) {
        return metrics[metric.ordinal()].isConstant();
    }

    public long launchMs(int row) {
        return launchMs.get(row);
    }

    public long finishMs(int row) {
        return finishMs.get(row);
    }

    /** From launch to finish, or the run time where the input has no clock times. */
    public long durationMs(int row) {
        return launchMs(row) >= 0 && finishMs(row) >= launchMs(row)
                ? finishMs(row) - launchMs(row)
                : known(Metric.RUN_TIME, row);
    }

    /** For sums, where a figure that is absent adds nothing. */
    public long known(Metric metric, int row) {
        return Math.max(0, get(metric, row));
    }

    /** From files and shuffles together. */
    public long bytesRead(int row) {
        return known(Metric.INPUT_BYTES, row) + known(Metric.SHUFFLE_READ_BYTES, row);
    }

    public long rowsRead(int row) {
        return known(Metric.INPUT_ROWS, row) + known(Metric.SHUFFLE_READ_ROWS, row);
    }

    /** The rows of the attempts that succeeded. */
    public IntStream successes() {
        return IntStream.range(0, size()).filter(row -> outcome(row) == Outcome.SUCCESS);
    }

    /** For each placement, when its first task ended. */
    public long[] firstFinishes() {
        long[] first = new long[placements.size()];
        Arrays.fill(first, Long.MAX_VALUE);
        for (int row = 0; row < size; row++) {
            first[placement(row)] = Math.min(first[placement(row)], finishMs(row));
        }
        return first;
    }

    public int partition(int row) {
        return (int) partition.get(row);
    }

    /** The task's index in {@link #placements()}. */
    public int placement(int row) {
        return (int) placement.get(row);
    }

    public List<Placement> placements() {
        return placements;
    }

    public Outcome outcome(int row) {
        return OUTCOMES[(int) outcome.get(row)];
    }

    public boolean speculative(int row) {
        return speculative.get(row) != 0;
    }

    public @Nullable String failure(int row) {
        return failures.get(row);
    }
}
