package dev.stagedoctor.pipeline.rest;

import dev.stagedoctor.pipeline.policy.Policies;
import dev.stagedoctor.store.Submission;
import jakarta.ws.rs.PathParam;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;

/** A pipeline's name in a path. */
public class PipelineName {
    @Parameter(
            description = "The pipeline's name. For a policy, - is the team's default.",
            example = "nightly_billing.bill")
    @PathParam("pipeline")
    String pipeline = "";

    String name() {
        // A submission refuses the names that no run can have.
        return Objects.requireNonNull(new Submission("", pipeline, null, Map.of(), null, null).pipeline());
    }

    String nameOrTeamDefault() {
        return pipeline.equals(Policies.TEAM_DEFAULT) ? pipeline : name();
    }
}
