package dev.stagedoctor.diagnosis.attribution;

import dev.stagedoctor.diagnosis.stats.Stats;
import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Outcome;
import dev.stagedoctor.run.Tasks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The task attempts that show what a stage's work costs, in the order of their launch.
 *
 * <p>These are the successes, except that an original which lost to its speculative twin takes the twin's place.
 * Keeping the winner would hide the straggler. The loser's time is a lower bound, and its input is the twin's.
 */
public final class Samples {
    private final Tasks tasks;
    private final int[] rows;
    private final int[] winners;
    private final double[] workMs;
    private final double[] sizes;

    Samples(Tasks tasks) {
        this.tasks = tasks;
        Map<Integer, Integer> losers = new HashMap<>();
        int[] successes = new int[tasks.size()];
        int count = 0;
        for (int row = 0; row < tasks.size(); row++) {
            Outcome outcome = tasks.outcome(row);
            if (outcome == Outcome.SUCCESS) {
                successes[count++] = row;
            } else if (!outcome.isFailure() && !tasks.speculative(row)) {
                losers.put(tasks.partition(row), row);
            }
        }
        IntUnaryOperator timed = row -> tasks.speculative(row) ? losers.getOrDefault(tasks.partition(row), row) : row;
        winners = Stats.order(count, at -> tasks.launchMs(timed.applyAsInt(successes[at])));
        rows = new int[count];
        workMs = new double[count];
        sizes = new double[count];
        for (int sample = 0; sample < count; sample++) {
            winners[sample] = successes[winners[sample]];
            rows[sample] = timed.applyAsInt(winners[sample]);
            workMs[sample] = Math.max(0, runMs(sample) - tasks.known(Metric.FETCH_WAIT_TIME, rows[sample]));
        }
        measureSizes();
    }

    /** A repeated key compresses, so bytes understate it. Partial aggregation evens out rows, so they understate that. */
    private void measureSizes() {
        double bytesPerRow = Stats.median(typical()
                .filter(sample -> rowsRead(sample) > 0)
                .mapToDouble(sample -> (double) bytesRead(sample) / rowsRead(sample)));
        boolean anyRows = bytesPerRow > 0 || totalRows() > 0;
        double rowsPerByte = !anyRows ? 1 : bytesPerRow > 0 ? 1 / bytesPerRow : 0;
        Arrays.setAll(sizes, sample -> Math.max((double) rowsRead(sample), bytesRead(sample) * rowsPerByte));
    }

    public int count() {
        return rows.length;
    }

    public IntStream all() {
        return IntStream.range(0, count());
    }

    /** All of them or, in a big stage, enough of them for a median. */
    public IntStream typical() {
        int limit = 501;
        return count() <= limit ? all() : IntStream.range(0, limit).map(at -> (int) ((long) at * count() / limit));
    }

    public double median(IntToDoubleFunction figure) {
        return Stats.median(typical().mapToDouble(figure));
    }

    public long sum(Metric metric) {
        if (count() > 0 && tasks.isConstant(metric)) {
            return count() * tasks.known(metric, winners[0]);
        }
        long sum = 0;
        for (int row : winners) {
            sum += tasks.known(metric, row);
        }
        return sum;
    }

    public long totalBytes() {
        return sum(Metric.INPUT_BYTES) + sum(Metric.SHUFFLE_READ_BYTES);
    }

    public long totalRows() {
        return sum(Metric.INPUT_ROWS) + sum(Metric.SHUFFLE_READ_ROWS);
    }

    /** Whether the input says what the tasks read, even if that was nothing. */
    public boolean reportInput() {
        return count() > 0
                && Stream.of(Metric.INPUT_BYTES, Metric.INPUT_ROWS, Metric.SHUFFLE_READ_BYTES, Metric.SHUFFLE_READ_ROWS)
                        .anyMatch(metric -> tasks.get(metric, winners[0]) >= 0);
    }

    /** The row in {@link Tasks} of the attempt that finished the work. */
    public int winner(int sample) {
        return winners[sample];
    }

    /** An amount of data, which only the attempt that finished knows in full. */
    public long amount(Metric metric, int sample) {
        return tasks.known(metric, winners[sample]);
    }

    public long time(Metric metric, int sample) {
        return tasks.known(metric, rows[sample]);
    }

    /** The JVM's pauses while the task ran. They can exceed its run time, since they cover loading it too. */
    public long gcMs(int sample) {
        return Math.min(runMs(sample), time(Metric.GC_TIME, sample));
    }

    public long bytesRead(int sample) {
        return tasks.bytesRead(winners[sample]);
    }

    public long rowsRead(int sample) {
        return tasks.rowsRead(winners[sample]);
    }

    /** The input, in rows of typical width. */
    public double size(int sample) {
        return sizes[sample];
    }

    public long runMs(int sample) {
        long measured = tasks.get(Metric.RUN_TIME, rows[sample]);
        return measured > 0 || (measured == 0 && !outrun(sample)) ? measured : durationMs(sample);
    }

    /** Run time without the wait for shuffle blocks, which is the fault of whoever serves them. */
    public double workMs(int sample) {
        return workMs[sample];
    }

    public long durationMs(int sample) {
        return tasks.durationMs(rows[sample]);
    }

    long launchMs(int sample) {
        return tasks.launchMs(rows[sample]);
    }

    long finishMs(int sample) {
        return launchMs(sample) + durationMs(sample);
    }

    boolean outrun(int sample) {
        return rows[sample] != winners[sample];
    }

    public int partition(int sample) {
        return tasks.partition(rows[sample]);
    }

    int placement(int sample) {
        return tasks.placement(rows[sample]);
    }

    public Tasks.Placement place(int sample) {
        return tasks.placements().get(placement(sample));
    }

    Tasks tasks() {
        return tasks;
    }
}
