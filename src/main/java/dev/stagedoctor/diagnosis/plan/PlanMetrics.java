package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.run.PlanNode;
import dev.stagedoctor.run.SqlMetric;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of plan nodes' metrics, whether tasks or the driver reported them. */
record PlanMetrics(Map<Long, Long> totals, Map<Long, Integer> updatingTasks, Map<Long, List<Long>> driver) {

    @Nullable
    Long value(PlanNode node, SqlMetric metric) {
        Long id = node.metrics().get(metric);
        if (id == null) {
            return null;
        }
        List<Long> reported = driver.getOrDefault(id, List.of());
        // The driver posts running totals.
        return reported.isEmpty() ? totals.get(id) : reported.get(reported.size() - 1);
    }

    @Nullable
    Integer mapTasks(PlanNode exchange) {
        Long id = exchange.metrics().get(SqlMetric.SHUFFLE_RECORDS_WRITTEN);
        return id == null ? null : updatingTasks.get(id);
    }
}
