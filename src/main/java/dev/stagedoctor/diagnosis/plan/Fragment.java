package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.run.PlanNode;
import dev.stagedoctor.run.SqlMetric;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a plan that one stage runs: everything between a shuffle's writer and the shuffles under it.
 *
 * @param output the shuffle that it writes
 * @param nodes parents before children, without the shuffles
 */
record Fragment(@Nullable PlanNode output, List<PlanNode> nodes, List<Edge> inputs) {
    private static final Set<SqlMetric> WRITER_METRICS =
            EnumSet.of(SqlMetric.SHUFFLE_RECORDS_WRITTEN, SqlMetric.SHUFFLE_BYTES_WRITTEN, SqlMetric.DATA_SIZE);

    /** A shuffle that the fragment reads, and the fragment's nodes above it, nearest first. */
    record Edge(PlanNode exchange, List<PlanNode> ancestors) {}

    static List<Fragment> cut(PlanNode plan) {
        List<Fragment> fragments = new ArrayList<>();
        start(null, List.of(plan), fragments);
        return fragments;
    }

    private static void start(@Nullable PlanNode output, List<PlanNode> roots, List<Fragment> fragments) {
        Fragment fragment = new Fragment(output, new ArrayList<>(), new ArrayList<>());
        fragments.add(fragment);
        roots.forEach(root -> fragment.take(root, new ArrayDeque<>(), fragments));
    }

    private void take(PlanNode node, Deque<PlanNode> ancestors, List<Fragment> fragments) {
        switch (NodeKind.of(node)) {
            case SHUFFLE -> {
                if (!isBroadcast(node, ancestors)) {
                    inputs.add(new Edge(node, List.copyOf(ancestors)));
                }
                start(node, node.children(), fragments);
            }
            case SIDE_JOB -> start(null, node.children(), fragments);
            default -> {
                nodes.add(node);
                ancestors.push(node);
                node.children().forEach(child -> take(child, ancestors, fragments));
                ancestors.pop();
            }
        }
    }

    /** Databricks broadcasts between executors, through a shuffle to one partition that every task reads. */
    private static boolean isBroadcast(PlanNode exchange, Deque<PlanNode> ancestors) {
        return exchange.text().contains("SinglePartition")
                && ancestors.stream()
                        .filter(node ->
                                NodeKind.of(node) != NodeKind.WRAPPER && NodeKind.of(node) != NodeKind.ADAPTIVE_READ)
                        .limit(1)
                        .anyMatch(node -> node.name().contains("Broadcast"));
    }

    /** The accumulators that a stage running this fragment updates. A shuffle's are split between its two ends. */
    List<Long> accumulatorIds() {
        List<Long> ids = new ArrayList<>();
        nodes.forEach(node -> ids.addAll(node.metrics().values()));
        if (output != null) {
            addShuffleIds(output, true, ids);
        }
        inputs.forEach(edge -> addShuffleIds(edge.exchange(), false, ids));
        return ids;
    }

    private static void addShuffleIds(PlanNode exchange, boolean writer, List<Long> ids) {
        exchange.metrics().forEach((metric, id) -> {
            if (WRITER_METRICS.contains(metric) == writer) {
                ids.add(id);
            }
        });
    }
}
