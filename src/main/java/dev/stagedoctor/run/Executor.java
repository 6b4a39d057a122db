package dev.stagedoctor.run;

import org.jspecify.annotations.Nullable;

/**
 * An executor that the cluster manager announced.
 *
 * @param peakHeapBytes absent where no heartbeat sampled it
 * @param peakResidentBytes the resident size of the whole process tree, absent unless Spark was told to measure it
 */
public record Executor(
        String id,
        String host,
        int cores,
        long addedMs,
        @Nullable Long removedMs,
        @Nullable String removalReason,
        @Nullable Long peakHeapBytes,
        @Nullable Long peakResidentBytes) {}
