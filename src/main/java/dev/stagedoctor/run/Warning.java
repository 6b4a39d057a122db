package dev.stagedoctor.run;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Something missing from the input, or set aside, that a reader of the report should know.")
public record Warning(
        @Schema(examples = "CUT_TAIL") String code,

        @Schema(examples = "The log ends in the middle of line 812.")
        String detail) {}
