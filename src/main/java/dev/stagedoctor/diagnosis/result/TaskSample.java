package dev.stagedoctor.diagnosis.result;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "A bounded sample of a stage's task attempts that holds the extremes, as parallel arrays. -1 is a figure that the input lacks.")
public record TaskSample(
        @Schema(description = "How many attempts the stage has in all.")
        int total,

        int[] partition,
        String[] executor,

        @Schema(description = "Milliseconds after the stage's first launch.")
        long[] startMs,

        long[] durationMs,
        long[] bytes,
        long[] rows,
        boolean[] succeeded) {}
