package dev.stagedoctor.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final long[][] metrics = new long[METRICS][4];
    private long[] launchMs = new long[4];
    private long[] finishMs = new long[4];
    private int[] partition = new int[4];
    private int[] placement = new int[4];
    private byte[] outcome = new byte[4];
    private boolean[] speculative = new boolean[4];
    private int size;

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
        if (size == launchMs.length) {
            resize(size + Math.max(4, size / 2));
        }
        for (int metric = 0; metric < METRICS; metric++) {
            metrics[metric][size] = row.metrics[metric];
        }
        launchMs[size] = row.launchMs;
        finishMs[size] = row.finishMs;
        partition[size] = row.partition;
        placement[size] = placementIndexes.computeIfAbsent(row.placement, this::addPlacement);
        outcome[size] = (byte) row.outcome.ordinal();
        speculative[size] = row.speculative;
        if (row.failure != null) {
            failures.put(size, row.failure);
        }
        return size++;
    }

    private int addPlacement(Placement added) {
        placements.add(added);
        return placements.size() - 1;
    }

    private void resize(int capacity) {
        Arrays.setAll(metrics, metric -> Arrays.copyOf(metrics[metric], capacity));
        launchMs = Arrays.copyOf(launchMs, capacity);
        finishMs = Arrays.copyOf(finishMs, capacity);
        partition = Arrays.copyOf(partition, capacity);
        placement = Arrays.copyOf(placement, capacity);
        outcome = Arrays.copyOf(outcome, capacity);
        speculative = Arrays.copyOf(speculative, capacity);
    }

    public int size() {
        return size;
    }

    public long get(Metric metric, int row) {
        return metrics[metric.ordinal()][row];
    }

    public long launchMs(int row) {
        return launchMs[row];
    }

    public long finishMs(int row) {
        return finishMs[row];
    }

    /** From launch to finish, or the run time where the input has no clock times. */
    public long durationMs(int row) {
        return launchMs[row] >= 0 && finishMs[row] >= launchMs[row] ? finishMs[row] - launchMs[row] : known(Metric.RUN_TIME, row);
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

    /** For each placement, when its first task ended. */
    public long[] firstFinishes() {
        long[] first = new long[placements.size()];
        Arrays.fill(first, Long.MAX_VALUE);
        for (int row = 0; row < size; row++) {
            first[placement[row]] = Math.min(first[placement[row]], finishMs[row]);
        }
        return first;
    }

    public int partition(int row) {
        return partition[row];
    }

    /** The task's index in {@link #placements()}. */
    public int placement(int row) {
        return placement[row];
    }

    public List<Placement> placements() {
        return placements;
    }

    public Outcome outcome(int row) {
        return OUTCOMES[outcome[row]];
    }

    public boolean speculative(int row) {
        return speculative[row];
    }

    public @Nullable String failure(int row) {
        return failures.get(row);
    }
}
