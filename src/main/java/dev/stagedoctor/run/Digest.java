package dev.stagedoctor.run;

import java.util.List;
import java.util.Map;

/**
 * Spark's own summaries of a stage, from its REST API.
 *
 * @param shape which answer they came from, so that a report can name a better request
 * @param quantiles for each metric, its value by quantile (0 is the minimum, 1 the maximum)
 */
public record Digest(Shape shape, Map<Metric, Map<Double, Long>> quantiles, List<ExecutorTotals> executors) {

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
