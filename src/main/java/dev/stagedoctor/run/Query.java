package dev.stagedoctor.run;

import java.util.List;
import java.util.Map;

/**
 * One SQL execution.
 *
 * @param plan the last plan that Spark logged for it
 * @param driverMetrics values that the driver reported, by accumulator id, in the order of the log; an id can have many
 */
public record Query(long id, PlanNode plan, Map<Long, List<Long>> driverMetrics) {}
