package dev.stagedoctor.diagnosis.attribution;

import dev.stagedoctor.diagnosis.stats.Stats;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * What a task should take, given its input.
 *
 * @param leastMs no task is expected to be quicker than this
 */
record CostModel(double fixedMs, double msPerRow, double leastMs) {
    /** Below this ratio between big and small tasks, their times say nothing about the slope. */
    private static final double TELLING_SPREAD = 1.5;

    /** Tukey's resistant line: through the medians of the smallest and the biggest third. */
    static CostModel fit(Samples samples, int[] peers) {
        int[] order = Stats.order(peers.length, at -> (long) samples.size(peers[at]));
        Arrays.setAll(order, at -> peers[order[at]]);
        int third = Math.max(1, order.length / 3);
        double smallSize = median(order, 0, third, samples::size);
        double bigSize = median(order, order.length - third, order.length, samples::size);
        double ms = median(order, 0, order.length, samples::workMs);
        if (order.length < 6 || bigSize <= TELLING_SPREAD * smallSize) {
            // Without a slope, take the higher estimate on both sides: all fixed cost below the median, none above.
            double size = median(order, 0, order.length, samples::size);
            return new CostModel(0, size > 0 ? ms / size : ms, ms);
        }
        double rise = median(order, order.length - third, order.length, samples::workMs)
                - median(order, 0, third, samples::workMs);
        double slope = Math.max(0, rise / (bigSize - smallSize));
        double fixed = median(order, 0, order.length, sample -> samples.workMs(sample) - slope * samples.size(sample));
        return new CostModel(fixed, slope, median(order, 0, third, samples::workMs));
    }

    private static double median(int[] order, int from, int to, IntToDoubleFunction figure) {
        return order.length == 0
                ? 0
                : Stats.median(Arrays.stream(order, from, to).mapToDouble(figure));
    }

    double expectedMs(double size) {
        return Math.max(leastMs, fixedMs + msPerRow * size);
    }
}
