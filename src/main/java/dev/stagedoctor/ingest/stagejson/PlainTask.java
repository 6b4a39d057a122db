package dev.stagedoctor.ingest.stagejson;

import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Outcome;
import dev.stagedoctor.run.Tasks;
import java.util.Map;
import java.util.Objects;

/** A task in Stage Doctor's own JSON, for tools that collect metrics themselves. */
final class PlainTask {
    private static final Map<String, Metric> METRICS = Map.of(
            "bytes", Metric.SHUFFLE_READ_BYTES,
            "rows", Metric.SHUFFLE_READ_ROWS,
            "inputBytes", Metric.INPUT_BYTES,
            "inputRows", Metric.INPUT_ROWS,
            "gcMs", Metric.GC_TIME,
            "spillBytes", Metric.DISK_SPILL_BYTES);

    private PlainTask() {}

    static boolean matches(Fields task) {
        return task.has("durationMs") || task.has("executor") || task.has("bytes") || task.has("rows");
    }

    static Tasks.Row toRow(Fields task, int position) {
        long durationMs = task.nonNegative("durationMs");
        if (durationMs < 0) {
            throw task.error("is a task without durationMs, its run time in milliseconds");
        }
        Tasks.Row row = new Tasks.Row();
        row.metrics[Metric.RUN_TIME.ordinal()] = durationMs;
        METRICS.forEach((key, metric) -> row.metrics[metric.ordinal()] = task.nonNegative(key));
        row.partition = task.integer("partition", position);
        String host = Objects.requireNonNullElse(task.text("host"), "").strip();
        row.placement = new Tasks.Placement(
                Objects.requireNonNullElse(task.text("executor"), host).strip(), host);
        row.outcome = task.flag("failed") ? Outcome.EXCEPTION : Outcome.SUCCESS;
        row.launchMs = task.nonNegative("startMs");
        row.finishMs = row.launchMs < 0 ? Tasks.ABSENT : row.launchMs + durationMs;
        return row;
    }
}
