package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.TaskEnding;
import dev.stagedoctor.ingest.json.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Executors coming and going, and their memory. These events share their keys, so one loop reads them all. */
final class ExecutorEvents {
    private String id = "";
    private String host = "";
    private int cores;
    private long timeMs = Json.ABSENT;
    private @Nullable String reason;
    private Peaks peaks = Peaks.NONE;

    private ExecutorEvents(Json json) {
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Executor ID" -> id = Objects.requireNonNullElse(json.name(), "");
                case "Timestamp" -> timeMs = Times.parse(json);
                case "Executor Info" -> readInfo(json);
                case "Removed Reason" -> reason = json.text(TaskEnding.FAILURE_CHARS);
                case "Executor Metrics" -> peaks = Peaks.parse(json);
                default -> json.skip();
            }
        }
    }

    private void readInfo(Json json) {
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "Host" -> host = Objects.requireNonNullElse(json.name(), "");
                case "Total Cores" -> cores = json.id();
                default -> json.skip();
            }
        }
    }

    static Event added(Json json) {
        ExecutorEvents event = new ExecutorEvents(json);
        return history -> {
            history.saw(event.timeMs);
            history.executor(event.id).added(event.host, event.cores, event.timeMs);
        };
    }

    static Event removed(Json json) {
        ExecutorEvents event = new ExecutorEvents(json);
        return history -> {
            history.saw(event.timeMs);
            history.footprint.addText(event.reason);
            history.executor(event.id).removed(event.timeMs, event.reason);
        };
    }

    static Event peaks(Json json) {
        ExecutorEvents event = new ExecutorEvents(json);
        return history -> history.executor(event.id).sampled(event.peaks);
    }
}
