package dev.stagedoctor.historyserver;

import dev.stagedoctor.historyserver.HistoryServer.Attempt;
import dev.stagedoctor.pipeline.history.StoredRuns;
import dev.stagedoctor.pipeline.webhook.Notices;
import dev.stagedoctor.problem.Refusal;
import dev.stagedoctor.run.BadInputException;
import dev.stagedoctor.store.Submission;
import dev.stagedoctor.worker.Intake;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Imports a pipeline's past runs, so that it starts with a baseline. */
@ApplicationScoped
class Backfills {
    private final Intake intake;
    private final StoredRuns runs;

    Backfills(Intake intake, StoredRuns runs) {
        this.intake = intake;
        this.runs = runs;
    }

    Backfill start(
            String team, String pipeline, HistoryServer server, String applicationName, Instant since, int limit) {
        Submission submission = new Submission(team, pipeline, null, Map.of(Notices.BACKFILL, "true"), null, null);
        List<Attempt> past = new ArrayList<>(finished(server, applicationName, since).stream()
                .sorted(Attempt.NEWEST_FIRST)
                .limit(limit)
                .toList());
        Collections.reverse(past);
        List<Backfill.Queued> queued = new ArrayList<>();
        for (Attempt attempt : past) {
            if (!runs.hasCompleteLog(team, pipeline, attempt.applicationId(), attempt.attemptId())) {
                LogRequest request =
                        new LogRequest(server.name(), attempt.applicationId(), attempt.attemptId(), null, null);
                queued.add(new Backfill.Queued(
                        attempt.applicationId(),
                        intake.acceptRemote(submission, HistoryServerSource.NAME, request.stored())));
            }
        }
        return new Backfill(queued, past.size() - queued.size());
    }

    private static List<Attempt> finished(HistoryServer server, String name, Instant since) {
        Predicate<String> named =
                name.endsWith("*") ? other -> other.startsWith(name.substring(0, name.length() - 1)) : name::equals;
        List<Attempt> found;
        try {
            found = server.startedSince(since, attempt -> attempt.completed() && named.test(attempt.name()));
        } catch (HistoryServer.Absent e) {
            throw new Refusal(502, e.code(), String.valueOf(e.getMessage()));
        } catch (BadInputException e) {
            throw new Refusal(502, e.code(), String.valueOf(e.getMessage()));
        }
        if (found.isEmpty()) {
            throw new Refusal(
                    404,
                    "LOG_NOT_FOUND",
                    "The History Server " + server.name()
                            + " has no finished application of that name in the period. Give spark.app.name, or its start and a *.");
        }
        return found;
    }
}
