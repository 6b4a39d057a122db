package dev.stagedoctor.ingest.eventlog;

import static dev.stagedoctor.run.Tasks.ABSENT;

import dev.stagedoctor.ingest.TaskEnding;
import dev.stagedoctor.ingest.json.DamagedJson;
import dev.stagedoctor.ingest.json.Json;
import dev.stagedoctor.ingest.json.Span;
import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Tasks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The end of a task attempt: nearly all of a large log. */
final class TaskEnd implements Event {
    private static final long NANOS_PER_MS = 1_000_000;

    /** Spark 1 leaves out the block of a task that read or wrote nothing of that kind. */
    private static final Metric[] ZERO_WHERE_LEFT_OUT = {
        Metric.FETCH_WAIT_TIME,
        Metric.INPUT_BYTES,
        Metric.INPUT_ROWS,
        Metric.SHUFFLE_READ_BYTES,
        Metric.SHUFFLE_READ_ROWS,
        Metric.SHUFFLE_WRITE_BYTES,
        Metric.SHUFFLE_WRITE_ROWS,
        Metric.OUTPUT_BYTES,
        Metric.OUTPUT_ROWS
    };

    private final Tasks.Row row = new Tasks.Row();
    private int stageId = -1;
    private int stageAttempt;
    private boolean hasReason;
    private boolean isRepeat;
    private @Nullable Span accumulables;
    private Peaks peaks = Peaks.NONE;

    static Event parse(Json json) {
        TaskEnd task = new TaskEnd();
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Stage ID" -> task.stageId = json.id();
                case "Stage Attempt ID" -> task.stageAttempt = json.id();
                case "Task End Reason" -> task.readReason(json);
                case "Task Info" -> task.readInfo(json);
                case "Task Executor Metrics" -> task.peaks = Peaks.parse(json);
                case "Task Metrics" -> task.readMetrics(json);
                default -> json.skip();
            }
        }
        if (task.stageId < 0 || !task.hasReason) {
            throw new DamagedJson();
        }
        return task.isRepeat ? IGNORED : task;
    }

    private void readReason(Json json) {
        String reason = null;
        String className = null;
        String message = null;
        boolean blamesApplication = true;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Reason" -> reason = json.name();
                case "Class Name" -> className = json.name();
                case "Description", "Message", "Loss Reason", "Kill Reason" ->
                    message = json.text(TaskEnding.FAILURE_CHARS);
                case "Exit Caused By App" -> blamesApplication = json.flag();
                default -> json.skip();
            }
        }
        if (reason != null) {
            hasReason = true;
            isRepeat = reason.equals(TaskEnding.RESUBMITTED);
            row.outcome = TaskEnding.outcome(reason, message, blamesApplication);
            row.failure = className == null ? message : message == null ? className : className + ": " + message;
        }
    }

    private void readInfo(Json json) {
        long index = 0;
        long partition = ABSENT;
        String executor = null;
        String host = null;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Index" -> index = json.amount();
                case "Partition ID" -> partition = json.amount();
                case "Launch Time" -> row.launchMs = Times.parse(json);
                case "Finish Time" -> row.finishMs = Times.parse(json);
                case "Executor ID" -> executor = json.name();
                case "Host" -> host = json.name();
                case "Speculative" -> row.speculative = json.flag();
                case "Accumulables" -> accumulables = json.span();
                default -> json.skip();
            }
        }
        row.partition = TaskEnding.partition(partition, index);
        row.placement =
                new Tasks.Placement(Objects.requireNonNullElse(executor, ""), Objects.requireNonNullElse(host, ""));
    }

    private void readMetrics(Json json) {
        String key = json.firstKey();
        if (key != null) {
            for (Metric metric : ZERO_WHERE_LEFT_OUT) {
                set(metric, 0);
            }
        }
        for (; key != null; key = json.nextKey()) {
            switch (key) {
                case "Executor Run Time" -> set(Metric.RUN_TIME, json.amount());
                case "Executor CPU Time" -> set(Metric.CPU_TIME, Math.floorDiv(json.amount(), NANOS_PER_MS));
                case "Executor Deserialize Time" -> set(Metric.DESERIALIZE_TIME, json.amount());
                case "JVM GC Time" -> set(Metric.GC_TIME, json.amount());
                case "Peak Execution Memory" -> set(Metric.PEAK_EXECUTION_MEMORY, json.amount());
                case "Memory Bytes Spilled" -> set(Metric.MEMORY_SPILL_BYTES, json.amount());
                case "Disk Bytes Spilled" -> set(Metric.DISK_SPILL_BYTES, json.amount());
                case "Shuffle Read Metrics" -> readShuffleRead(json);
                case "Shuffle Write Metrics", "Input Metrics", "Output Metrics" -> readTransfer(json);
                default -> json.skip();
            }
        }
    }

    private void readShuffleRead(Json json) {
        long bytes = 0;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Remote Bytes Read", "Local Bytes Read" -> bytes += Math.max(0, json.amount());
                case "Total Records Read" -> set(Metric.SHUFFLE_READ_ROWS, json.amount());
                case "Fetch Wait Time" -> set(Metric.FETCH_WAIT_TIME, json.amount());
                default -> json.skip();
            }
        }
        set(Metric.SHUFFLE_READ_BYTES, Math.max(ABSENT, bytes));
    }

    private void readTransfer(Json json) {
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Shuffle Bytes Written" -> set(Metric.SHUFFLE_WRITE_BYTES, json.amount());
                case "Shuffle Records Written" -> set(Metric.SHUFFLE_WRITE_ROWS, json.amount());
                case "Bytes Read" -> set(Metric.INPUT_BYTES, json.amount());
                case "Records Read" -> set(Metric.INPUT_ROWS, json.amount());
                case "Bytes Written" -> set(Metric.OUTPUT_BYTES, json.amount());
                case "Records Written" -> set(Metric.OUTPUT_ROWS, json.amount());
                default -> json.skip();
            }
        }
    }

    private void set(Metric metric, long value) {
        row.metrics[metric.ordinal()] = value;
    }

    @Override
    public void applyTo(History history) {
        history.saw(row.finishMs);
        history.stage(stageId, stageAttempt).addTask(row, accumulables);
        if (!peaks.equals(Peaks.NONE)) {
            history.executor(row.placement.executor()).sampled(peaks);
        }
    }
}
