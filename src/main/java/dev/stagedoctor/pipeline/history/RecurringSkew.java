package dev.stagedoctor.pipeline.history;

import dev.stagedoctor.pipeline.profile.TrackedFinding;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A pipeline that lost time to skew in several runs.")
public record RecurringSkew(
        @Schema(examples = "nightly_billing.bill") String pipeline,

        @Schema(description = "Its runs in the period.", examples = "30")
        long runs,

        @Schema(examples = "12") long skewedRuns,

        @Schema(description = "To skew, in all those runs.", examples = "9400.0")
        double secondsLost,

        @Schema(description = "No whole run has been free of skew since the last skewed one.")
        boolean stillThere,

        @Schema(description = "The skew of the last run that had any.")
        List<TrackedFinding> findings) {}
