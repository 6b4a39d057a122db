package dev.stagedoctor.historyserver;

import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The past runs that were queued.")
public record Backfill(
        @Schema(description = "Oldest first.") List<Queued> queued,

        @Schema(description = "Runs that matched, and whose whole log the pipeline has already.")
        int skipped) {

    @Schema(name = "BackfilledRun", description = "A past run, and its diagnosis.")
    public record Queued(
            @Schema(examples = "application_1893456000000_0042")
            String applicationId,

            UUID diagnosisId) {}
}
