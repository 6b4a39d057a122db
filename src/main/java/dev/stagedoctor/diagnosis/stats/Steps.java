package dev.stagedoctor.diagnosis.stats;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.function.DoubleUnaryOperator;

/** A quantity that changes in steps over time, such as a cluster's slots. It is zero before the first step. */
public final class Steps {
    private final long[] times;
    private final double[] values;
    private final double[] areas;

    /** Takes the changes by their time, and shows their running sum through {@code view}. */
    public Steps(SortedMap<Long, Double> changes, DoubleUnaryOperator view) {
        times = changes.keySet().stream().mapToLong(Long::longValue).toArray();
        values = new double[times.length];
        areas = new double[times.length];
        double sum = 0;
        int at = 0;
        for (double change : changes.values()) {
            sum += change;
            values[at] = view.applyAsDouble(sum);
            areas[at] = at == 0 ? 0 : areas[at - 1] + values[at - 1] * (times[at] - times[at - 1]);
            at++;
        }
    }

    public double at(long time) {
        int step = stepAt(time);
        return step < 0 ? 0 : values[step];
    }

    public double mean(long from, long to) {
        return to <= from ? at(from) : (areaBefore(to) - areaBefore(from)) / (to - from);
    }

    private double areaBefore(long time) {
        int step = stepAt(time);
        return step < 0 ? 0 : areas[step] + values[step] * (time - times[step]);
    }

    private int stepAt(long time) {
        int found = Arrays.binarySearch(times, time);
        return found >= 0 ? found : -found - 2;
    }
}
