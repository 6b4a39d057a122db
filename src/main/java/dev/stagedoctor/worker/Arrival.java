package dev.stagedoctor.worker;

import dev.stagedoctor.store.Spool;
import dev.stagedoctor.store.Submission;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An upload from before its first byte until {@link Intake} has accepted it. */
public final class Arrival {
    final UUID id = UUID.randomUUID();
    final Submission submission;
    final Spool spool;

    /** The diagnosis that reads along with the upload, if one was started. */
    volatile @Nullable FreshUpload early;

    public Arrival(Submission submission, Spool spool) {
        this.submission = submission;
        this.spool = spool;
    }

    /** For an upload that broke off, or that is not needed. */
    public void abandon() {
        FreshUpload started = early;
        if (started != null) {
            started.callOff();
        }
        spool.discard();
    }
}
