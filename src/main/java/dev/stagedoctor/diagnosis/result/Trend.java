package dev.stagedoctor.diagnosis.result;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "A stage shape that ran many times, as in a stream or a loop. First and last are the medians of the first and last third.")
public record Trend(
        String fingerprint,
        String name,
        int firstStageId,
        int repeats,
        long totalMs,
        long firstMs,
        long lastMs,
        long firstRows,
        long lastRows,
        Direction direction) {

    /** Where the shape's duration is heading. */
    public enum Direction {
        STEADY,
        SLOWING,
        QUICKENING
    }
}
