package dev.stagedoctor.ingest;

import org.jspecify.annotations.Nullable;

/**
 * How to read one input.
 *
 * @param attemptId the application attempt to read; the last one where absent
 * @param memory pays for the run, so keep it open for as long as the run is in use
 */
public record ReadOptions(@Nullable String attemptId, Progress progress, MemoryBudget.Lease memory) {

    /** For a process that reads nothing else meanwhile. */
    public static ReadOptions alone() {
        return new ReadOptions(null, Progress.IGNORED, MemoryBudget.ofHeap().open());
    }
}
