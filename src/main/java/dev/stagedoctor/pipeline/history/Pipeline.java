package dev.stagedoctor.pipeline.history;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A job that runs again and again. It exists from its first diagnosis on.")
public record Pipeline(
        @Schema(examples = "nightly_billing.bill") String name,
        @Schema(examples = "31") long runs,
        PipelineRun latest) {}
