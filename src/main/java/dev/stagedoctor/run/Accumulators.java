package dev.stagedoctor.run;

import java.util.Map;

/**
 * A stage's {@link SqlMetric} values by accumulator id. They tie the stage to its plan nodes.
 *
 * @param totals the stage's own figures; for a stage that logged none, those of one of its tasks
 * @param byTaskRow each task's share, by row in {@link Tasks}, for the {@link #SUSPECTS} longest tasks that took at
 *     least {@link #SUSPECT_MS} from launch to finish. Decoding them for every task would triple the reading time.
 */
public record Accumulators(Map<Long, Long> totals, Map<Integer, Map<Long, Long>> byTaskRow) {
    public static final int SUSPECTS = 32;
    public static final long SUSPECT_MS = 1000;
    public static final Accumulators NONE = new Accumulators(Map.of(), Map.of());
}
