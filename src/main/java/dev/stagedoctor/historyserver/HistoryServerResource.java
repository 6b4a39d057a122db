package dev.stagedoctor.historyserver;

import dev.stagedoctor.api.Answers;
import dev.stagedoctor.api.Diagnosis;
import dev.stagedoctor.api.SubmissionParams;
import dev.stagedoctor.auth.Caller;
import dev.stagedoctor.problem.Refusal;
import dev.stagedoctor.store.Submission;
import dev.stagedoctor.worker.Intake;
import io.smallrye.common.annotation.Blocking;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/history-servers")
@Tag(name = "History Servers", description = "Diagnoses whose log the service fetches itself.")
public class HistoryServerResource {
    private static final String NOT_AN_ID = "must be up to 200 letters, digits, dots, dashes and underscores";

    private final Caller caller;
    private final HistoryServers servers;
    private final Intake intake;
    private final Answers answers;
    private final Backfills backfills;

    HistoryServerResource(Caller caller, HistoryServers servers, Intake intake, Answers answers, Backfills backfills) {
        this.caller = caller;
        this.servers = servers;
        this.intake = intake;
        this.answers = answers;
        this.backfills = backfills;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(
            operationId = "listHistoryServers",
            summary = "List History Servers",
            description = "The names of those that the operator configured for your team.")
    public List<String> list() {
        return servers.names(caller.team());
    }

    @POST
    @Path("/{server}/diagnoses")
    @Blocking
    @Produces({MediaType.APPLICATION_JSON, MediaType.TEXT_PLAIN, "text/markdown"})
    @Operation(
            operationId = "diagnoseFromHistoryServer",
            summary = "Diagnose an application by its id or tag",
            description =
                    "Answers as an upload does. The service waits for the log to appear and be finished, and takes the last attempt unless one is named.")
    @APIResponse(
            responseCode = "200",
            description = "It ended within the wait.",
            content = @Content(schema = @Schema(implementation = Diagnosis.class)))
    @APIResponse(
            responseCode = "202",
            description = "It goes on, at Location.",
            content = @Content(schema = @Schema(implementation = Diagnosis.class)))
    public CompletionStage<Response> diagnose(
            @Parameter(example = "prod") @PathParam("server") String server,
            @Parameter(example = "application_1893456000000_0042")
                    @QueryParam("applicationId")
                    @Pattern(regexp = HistoryServer.ID, message = NOT_AN_ID)
                    @Nullable
                    String applicationId,
            @Parameter(description = "In place of the id: the application's spark.stagedoctor.tag.")
                    @QueryParam("tag")
                    @Pattern(regexp = HistoryServer.ID, message = NOT_AN_ID)
                    @Nullable
                    String tag,
            @Parameter(description = "With a tag: when the application was launched.", example = "2030-01-01T02:00:00Z")
                    @QueryParam("since")
                    @Nullable
                    Instant since,
            @BeanParam SubmissionParams params,
            @Context HttpHeaders headers) {
        if ((applicationId == null) == (tag == null) || (tag == null) != (since == null)) {
            throw Refusal.badParameter("Give either applicationId, or tag and since.");
        }
        String team = caller.team();
        Submission submission = params.submission(team);
        Duration wait = params.waitTime();
        LogRequest request = new LogRequest(
                servers.require(team, server).name(),
                applicationId,
                submission.attempt(),
                tag,
                since == null ? null : since.toEpochMilli());
        return answers.accepted(
                team, intake.acceptRemote(submission, HistoryServerSource.NAME, request.stored()), wait, headers);
    }

    @POST
    @Path("/{server}/backfills")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(
            operationId = "backfill",
            summary = "Import a pipeline's past runs",
            description =
                    "Queues the last finished applications of a name. It can be repeated, and it calls no webhook.")
    public Backfill backfill(
            @Parameter(example = "prod") @PathParam("server") String server,
            @Parameter(example = "nightly_billing.bill") @QueryParam("pipeline") @NotBlank String pipeline,
            @Parameter(description = "Their spark.app.name, or its start and a *.", example = "nightly-billing")
                    @QueryParam("applicationName")
                    @NotBlank
                    String applicationName,
            @Parameter(description = "How far to look back.") @QueryParam("days") @DefaultValue("30") @Min(1) @Max(3650)
                    int days,
            @Parameter(description = "The most runs to take.")
                    @QueryParam("limit")
                    @DefaultValue("10")
                    @Min(1)
                    @Max(100)
                    int limit) {
        String team = caller.team();
        return backfills.start(
                team,
                pipeline,
                servers.require(team, server),
                applicationName,
                Instant.now().minus(Duration.ofDays(days)),
                limit);
    }
}
