package dev.stagedoctor.store;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** How far a diagnosis has come. */
@Schema(name = "DiagnosisStatus")
public enum Status {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED;

    public boolean ended() {
        return this == SUCCEEDED || this == FAILED;
    }
}
