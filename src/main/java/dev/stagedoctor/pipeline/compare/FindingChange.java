package dev.stagedoctor.pipeline.compare;

import dev.stagedoctor.pipeline.profile.TrackedFinding;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What became of a finding.")
public record FindingChange(
        Change change,

        @Schema(description = "As this run has it or, where it is gone, as it was last seen.")
        TrackedFinding finding,

        @Schema(description = "The median over the earlier runs that had it.", examples = "120.0") @Nullable
        Double secondsLostBefore) {

    @Schema(
            description =
                    "RETURNED: an earlier run had it, but not the last. REPLACED: a costlier finding now has its place, and may hide it. UNKNOWN: it is not in this run, which failed or is not all there.")
    public enum Change {
        NEW,
        RETURNED,
        WORSE,
        SAME,
        BETTER,
        FIXED,
        REPLACED,
        UNKNOWN;

        public boolean isRegression() {
            return this == NEW || this == RETURNED || this == WORSE;
        }
    }
}
