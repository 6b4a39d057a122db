package dev.stagedoctor.ingest;

/** Hears how far a read has come, on the caller's thread, every few milliseconds. Throwing cancels the read. */
public interface Progress {
    Progress IGNORED = (bytesRead, totalBytes) -> {};

    /** The total is {@link Input#UNKNOWN_SIZE} where the input does not say. */
    void update(long bytesRead, long totalBytes);
}
