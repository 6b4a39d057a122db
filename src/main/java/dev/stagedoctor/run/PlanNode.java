package dev.stagedoctor.run;

import java.util.List;
import java.util.Map;

/**
 * A node of a physical plan, as Spark logs it.
 *
 * @param text Spark's {@code simpleString}, possibly cut short; it holds literals
 * @param metadata a file scan's {@code ReadSchema}, {@code Location} and {@code Format}
 * @param metrics accumulator ids by metric name, for the {@link SqlMetric} names only
 */
public record PlanNode(
        String name,
        String text,
        Map<String, String> metadata,
        Map<SqlMetric, Long> metrics,
        List<PlanNode> children) {}
