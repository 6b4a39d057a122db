package dev.stagedoctor.diagnosis.attribution;

import dev.stagedoctor.diagnosis.stats.Stats;
import dev.stagedoctor.run.Metric;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

/** What each task should have taken, judged by its healthy peers and allowing for warming up. */
final class Estimates {
    /** Clocks and schedulers blur times by about this much, so shorter tasks give no usable ratio. */
    private static final double BLUR_MS = 20;
    /** An executor that is slow to load a task's classes is as slow to compile them, several times over. */
    static final double WARM_UP_PER_LOADING_MS = 4;

    private static final double COLD_START_MS = 5000;
    private static final int PEERS = 600;

    private final Samples samples;
    private final double[] expectedMs;
    private final BitSet cold = new BitSet();

    Estimates(Samples samples, Cluster cluster, IntPredicate healthy) {
        this.samples = samples;
        int[] peers = Stats.thin(samples.all().filter(healthy).toArray(), PEERS);
        long[] firstFinish = samples.tasks().firstFinishes();
        IntPredicate firstWave = sample -> samples.launchMs(sample) >= 0
                && samples.launchMs(sample) < firstFinish[samples.placement(sample)] - overlapMs(sample);
        int[] warm = Arrays.stream(peers).filter(firstWave.negate()).toArray();
        CostModel model = CostModel.fit(samples, warm.length >= Math.max(6, peers.length / 3) ? warm : peers);
        expectedMs = new double[samples.count()];
        Arrays.setAll(expectedMs, sample -> model.expectedMs(samples.size(sample)));

        double warmUpMs = Math.max(
                0, Stats.lowerMedian(Arrays.stream(peers).filter(firstWave).mapToDouble(this::excessMs)));
        double loadingMs =
                Stats.lowerMedian(Arrays.stream(peers).filter(firstWave).mapToDouble(this::loadingMs));
        samples.all().filter(firstWave).forEach(sample -> {
            expectedMs[sample] += warmUpMs;
            boolean newJvm = samples.launchMs(sample)
                    < cluster.warmFromMs(samples.place(sample).executor()) - overlapMs(sample);
            // A slow executor loads classes as slowly as it does all else. Only what exceeds that shows warming up.
            double extraLoadingMs = Math.max(0, loadingMs(sample) - loadingMs * slowdown(sample));
            double allowanceMs = newJvm
                    ? Math.max(COLD_START_MS, (WARM_UP_PER_LOADING_MS + 1) * loadingMs(sample))
                    : WARM_UP_PER_LOADING_MS * extraLoadingMs;
            cold.set(sample, excessMs(sample) > 0 && excessMs(sample) <= allowanceMs);
        });
    }

    /** The driver launches a slot's next task a moment before it records the last one's finish. */
    private long overlapMs(int sample) {
        return samples.durationMs(sample) / 5;
    }

    private double loadingMs(int sample) {
        return (double) samples.time(Metric.DESERIALIZE_TIME, sample);
    }

    /** Warming up explains all that the task ran over. */
    boolean isCold(int sample) {
        return cold.get(sample);
    }

    double excessMs(int sample) {
        return samples.workMs(sample) - expectedMs[sample];
    }

    /** The task's time as a multiple of its estimate. */
    double slowdown(int sample) {
        return (samples.workMs(sample) + BLUR_MS) / (expectedMs[sample] + BLUR_MS);
    }
}
