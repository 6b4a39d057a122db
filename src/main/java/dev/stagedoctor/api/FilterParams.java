package dev.stagedoctor.api;

import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.pipeline.Gate;
import dev.stagedoctor.store.Filter;
import dev.stagedoctor.store.Status;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The filters on the list of diagnoses. */
public class FilterParams {
    @Parameter(description = "An application's id or name.")
    @QueryParam("application")
    public @Nullable String application;

    @QueryParam("verdict")
    public @Nullable Verdict verdict;

    @QueryParam("status")
    public @Nullable Status status;

    @QueryParam("pipeline")
    public @Nullable String pipeline;

    @QueryParam("gate")
    public Gate.@Nullable Status gate;

    @Parameter(description = "Created at or after this time, or this date in UTC.")
    @QueryParam("since")
    public @Nullable Instant since;

    @Parameter(description = "Created before this time, or this date in UTC.")
    @QueryParam("until")
    public @Nullable Instant until;

    Filter filter() {
        return new Filter(application, verdict, status, pipeline, gate == null ? null : gate.name(), since, until);
    }
}
