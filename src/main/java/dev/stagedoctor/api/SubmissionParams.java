package dev.stagedoctor.api;

import dev.stagedoctor.problem.Refusal;
import dev.stagedoctor.store.Submission;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.QueryParam;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** What a client may say about the diagnosis that it asks for. */
public class SubmissionParams extends WaitParam {
    @Parameter(description = "The pipeline that this is a run of.", example = "nightly-billing")
    @QueryParam("pipeline")
    public @Nullable String pipeline;

    @Parameter(description = "The orchestrator's id for the run.")
    @QueryParam("runId")
    public @Nullable String runId;

    @Parameter(description = "Labels, each as key:value.")
    @QueryParam("label")
    public List<String> labels = List.of();

    @Parameter(description = "The application attempt to diagnose, where the input has several. By default the last.")
    @QueryParam("attempt")
    public @Nullable String attempt;

    @Parameter(description = "Makes a retry safe: the same key with the same request gives the first diagnosis again.")
    @HeaderParam("Idempotency-Key")
    public @Nullable String idempotencyKey;

    public Submission submission(String team) {
        Map<String, String> byKey = new HashMap<>();
        for (String label : labels) {
            String[] pair = label.split(":", 2);
            if (pair.length < 2 || byKey.put(pair[0], pair[1]) != null) {
                throw Refusal.badParameter("Write each label as key:value, and use each key once.");
            }
        }
        return new Submission(team, pipeline, runId, byKey, attempt, idempotencyKey);
    }
}
