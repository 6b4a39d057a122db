package dev.stagedoctor.run;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Spark's own summaries of a stage, from its REST API.
 *
 * @param shape which answer they came from, so that a report can name a better request
 * @param quantiles for each metric, its value by quantile (0 is the minimum, 1 the maximum)
 */
public record Digest(Shape shape, Map<Metric, Map<Double, Long>> quantiles, List<ExecutorTotals> executors) {

    public @Nullable Long at(Metric metric, double quantile) {
        return quantiles.getOrDefault(metric, Map.of()).get(quantile);
    }

    /** The value at the highest quantile that was asked for, which need not be the maximum. */
    public @Nullable Long highest(Metric metric) {
        return quantiles.getOrDefault(metric, Map.of()).values().stream()
                .max(Long::compare)
                .orElse(null);
    }

    /** The REST answers that describe a stage. */
    public enum Shape {
        STAGE,
        TASK_LIST,
        TASK_SUMMARY
    }

    /** One entry of {@code executorSummary}. */
    public record ExecutorTotals(
            String id, int succeededTasks, int failedTasks, long taskTimeMs, long bytesRead, long rowsRead) {}
}
