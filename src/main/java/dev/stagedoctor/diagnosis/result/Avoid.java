package dev.stagedoctor.diagnosis.result;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A change that people try for this finding and that will not help.")
public record Avoid(
        @Schema(examples = "SPECULATION") String id,
        @Schema(examples = "Speculation") String title,
        String why) {}
