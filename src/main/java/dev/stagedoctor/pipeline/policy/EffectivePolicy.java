package dev.stagedoctor.pipeline.policy;

import dev.stagedoctor.pipeline.Policy;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The policy that applies, and where it comes from. A pipeline's own replaces its team's whole.")
public record EffectivePolicy(Source source, Policy policy) {

    @Schema(name = "PolicySource")
    public enum Source {
        PIPELINE,
        TEAM,
        BUILT_IN
    }
}
