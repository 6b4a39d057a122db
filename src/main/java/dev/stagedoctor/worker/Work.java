package dev.stagedoctor.worker;

import dev.stagedoctor.store.Job;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A diagnosis that this replica is running. */
final class Work {
    /** Uploads above this size share only half of the workers. */
    static final long SMALL_BYTES = 8 << 20;

    final UUID id;
    final boolean large;
    /** An earlier try crashed. It now runs alone, so that if it is to blame, no other job pays for it again. */
    final boolean suspect;

    /** Absent while a fresh upload has not been queued. */
    volatile @Nullable Job job;

    volatile double progress;
    volatile boolean cancelled;

    Work(UUID id, long bytes) {
        this.id = id;
        this.large = bytes > SMALL_BYTES;
        this.suspect = false;
    }

    Work(Job job) {
        this.id = job.id();
        this.large = !(job.origin() instanceof Job.Upload upload) || upload.bytes() > SMALL_BYTES;
        this.suspect = job.tries() > 1;
        this.job = job;
    }

    void advance(long bytesRead, long totalBytes) {
        if (cancelled) {
            throw new CancellationException();
        }
        if (totalBytes > 0) {
            progress = Math.min(99, bytesRead * 100 / totalBytes) / 100.0;
        }
    }
}
