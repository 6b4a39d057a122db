package dev.stagedoctor.worker;

import dev.stagedoctor.problem.Causes;
import dev.stagedoctor.problem.Refusal;
import dev.stagedoctor.store.Job;
import dev.stagedoctor.store.JobQueue;
import dev.stagedoctor.store.Results;
import dev.stagedoctor.store.Spool;
import dev.stagedoctor.store.Spools;
import dev.stagedoctor.store.Submission;
import dev.stagedoctor.store.Ticket;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Accepts logs. An id that it gives out is committed, and will end in one result or one clear failure. */
@ApplicationScoped
public class Intake {
    /** How long a waiting client's upload may go unstored, in the hope that its result makes that needless. */
    private static final Duration HEAD_START = Duration.ofSeconds(3);

    private final Workers workers;
    private final Examiner examiner;
    private final JobRunner runner;
    private final JobQueue queue;
    private final Results results;
    private final Spools spools;
    private final Meters meters;
    private final ExecutorService clerks = Threads.pool("intake", 4);
    /** Storing a large upload takes long. Apart and few, they hold up no small one and leave connections free. */
    private final ExecutorService porters = Threads.pool("intake-large", 2);

    Intake(
            Workers workers,
            Examiner examiner,
            JobRunner runner,
            JobQueue queue,
            Results results,
            Spools spools,
            Meters meters) {
        this.workers = workers;
        this.examiner = examiner;
        this.runner = runner;
        this.queue = queue;
        this.results = results;
        this.spools = spools;
        this.meters = meters;
    }

    /** Refuses, before the client has sent it, an upload for which the queue has no room. A retry needs none. */
    public CompletableFuture<Void> expect(Submission submission, long bytes) {
        return CompletableFuture.runAsync(
                () -> {
                    if (results.earlier(submission).isEmpty()) {
                        queue.requireRoom(bytes);
                    }
                },
                clerks);
    }

    /** Takes the spool over. {@code patience} is how long the client means to wait for the result. */
    public CompletableFuture<UUID> accept(Submission submission, Spool spool, Duration patience) {
        Ticket ticket = Ticket.issue(submission, spool.digest());
        return CompletableFuture.completedFuture(ticket)
                .thenComposeAsync(issued -> admit(issued, spool, patience), clerks)
                .exceptionallyAsync(failure -> winnerOfRace(ticket, failure), clerks);
    }

    private CompletableFuture<UUID> admit(Ticket ticket, Spool spool, Duration patience) {
        boolean handedOver = false;
        try {
            Optional<UUID> earlier = earlier(ticket);
            if (earlier.isPresent()) {
                return CompletableFuture.completedFuture(earlier.get());
            }
            examiner.glanceAt(spool);
            meters.received(spool.size());
            CompletableFuture<UUID> committed = startOrQueue(ticket, spool, patience);
            handedOver = true;
            return committed;
        } finally {
            if (!handedOver) {
                spool.discard();
            }
        }
    }

    private CompletableFuture<UUID> startOrQueue(Ticket ticket, Spool spool, Duration patience) {
        FreshUpload fresh = new FreshUpload(ticket, spool, queue);
        ExecutorService storing = fresh.work.large ? porters : clerks;
        if (workers.tryStart(fresh.work, () -> fresh.diagnose(examiner, results, runner))) {
            long headStart = Math.min(patience.toMillis(), HEAD_START.toMillis());
            CompletableFuture.delayedExecutor(headStart, TimeUnit.MILLISECONDS, storing)
                    .execute(fresh::queue);
            return fresh.committed;
        }
        return CompletableFuture.supplyAsync(
                        () -> queue.add(ticket, spool, false).id(), storing)
                .whenComplete((id, failure) -> spool.discard());
    }

    /** Queues a log that the named {@link LogSource} will fetch. */
    public UUID acceptRemote(Submission submission, String sourceName, String request) {
        Ticket ticket = Ticket.issue(submission, sourceName + " " + request);
        try {
            return earlier(ticket).orElseGet(() -> {
                queue.add(ticket, new Job.Remote(sourceName, request));
                return ticket.id();
            });
        } catch (RuntimeException e) {
            return winnerOfRace(ticket, e);
        }
    }

    /** A real log with a hot key and a slow executor, for a first try. */
    public static InputStream exampleLog() {
        return Objects.requireNonNull(Intake.class.getResourceAsStream("/example/nightly.zstd"));
    }

    public UUID acceptExample(String team) {
        try (InputStream example = exampleLog()) {
            Spool spool = spools.forUpload();
            try {
                spool.startPart("example");
                example.transferTo(spool);
            } catch (IOException | RuntimeException e) {
                spool.discard();
                throw e;
            }
            return accept(Submission.of(team), spool, HEAD_START).join();
        } catch (IOException e) {
            throw Spools.diskFull();
        }
    }

    private Optional<UUID> earlier(Ticket ticket) {
        return results.earlier(ticket.submission()).map(earlier -> {
            if (!earlier.requestDigest().equals(ticket.requestDigest())) {
                throw new Refusal(
                        422,
                        "IDEMPOTENCY_KEY_REUSED",
                        "This Idempotency-Key was used for another log or other parameters, in diagnosis "
                                + earlier.id() + ". Use a new key for a new request.");
            }
            return earlier.id();
        });
    }

    /** Of two requests with one key that arrive together, the unique index admits one, and the other shares its id. */
    private UUID winnerOfRace(Ticket ticket, Throwable failure) {
        Optional<UUID> winner = Causes.isDuplicate(failure) ? earlier(ticket) : Optional.empty();
        return winner.orElseThrow(
                () -> failure instanceof RuntimeException unchecked ? unchecked : new CompletionException(failure));
    }

    @PreDestroy
    void close() {
        clerks.shutdownNow();
        porters.shutdownNow();
    }
}
