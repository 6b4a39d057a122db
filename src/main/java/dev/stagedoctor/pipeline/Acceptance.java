package dev.stagedoctor.pipeline;

import java.time.LocalDate;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A known finding that does not fail its pipeline's gate for now.")
public record Acceptance(
        @Schema(examples = "DATA_SKEW-5d41402abc") String finding,

        @Schema(description = "The last day on which it is accepted, in UTC.", examples = "2030-03-31")
        LocalDate until,

        @Schema(examples = "The join is rewritten in DATA-412.")
        String reason) {}
