package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.json.Json;
import dev.stagedoctor.run.Executor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the log has said so far about one executor. */
final class ExecutorHistory {
    private final String id;
    private String host = "";
    private int cores;
    private long addedMs = Json.ABSENT;
    private long removedMs = Json.ABSENT;
    private @Nullable String removalReason;
    private Peaks peaks = Peaks.NONE;

    ExecutorHistory(String id) {
        this.id = id;
    }

    void added(String onHost, int withCores, long timeMs) {
        host = onHost;
        cores = withCores;
        addedMs = timeMs;
    }

    /** Spark can remove an executor twice. The first time names the real reason. */
    void removed(long timeMs, @Nullable String reason) {
        if (removedMs == Json.ABSENT || timeMs < removedMs) {
            removedMs = timeMs;
            removalReason = reason;
        }
    }

    void sampled(Peaks sample) {
        peaks = peaks.max(sample);
    }

    /** Empty for one that was never announced, such as an executor that died before it registered. */
    Optional<Executor> toExecutor() {
        if (addedMs == Json.ABSENT) {
            return Optional.empty();
        }
        return Optional.of(new Executor(
                id,
                host,
                cores,
                addedMs,
                Times.orNull(removedMs),
                removalReason,
                peaks.heap() > 0 ? peaks.heap() : null,
                peaks.resident() > 0 ? peaks.resident() : null));
    }
}
