package dev.stagedoctor.worker;

import dev.stagedoctor.store.Job;
import dev.stagedoctor.store.JobQueue;
import dev.stagedoctor.store.Results;
import dev.stagedoctor.store.Spool;
import dev.stagedoctor.store.Ticket;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An upload that is diagnosed straight from its spool while its client waits. If the result comes first, it alone is
 * stored and the log never reaches the database. If {@link #queue} comes first, the upload is stored like any other
 * and the work goes on under its lease. Either way the client hears nothing before a commit.
 */
final class FreshUpload {
    final Work work;
    /** Completes once the diagnosis is in the database. */
    final CompletableFuture<UUID> committed = new CompletableFuture<>();

    private final Ticket ticket;
    private final Spool spool;
    private final JobQueue queue;
    private final AtomicBoolean decided = new AtomicBoolean();

    FreshUpload(Ticket ticket, Spool spool, JobQueue queue) {
        this.ticket = ticket;
        this.spool = spool;
        this.queue = queue;
        work = new Work(ticket.id(), spool.size());
    }

    /** Runs on a worker. */
    void diagnose(Examiner examiner, Results results, JobRunner runner) {
        try {
            examiner.examine(spool, ticket.submission().attempt(), work, ending -> {
                commitOnce(() -> results.create(ticket, ending));
                awaitJob().ifPresent(job -> runner.end(job, ending));
            });
        } catch (RuntimeException | Error e) {
            queue();
            awaitJob().ifPresent(job -> runner.setBack(job, work, e));
        } finally {
            spool.discard();
        }
    }

    /** Stores the upload, unless its result has been stored. */
    void queue() {
        commitOnce(() -> work.job = queue.add(ticket, spool, true));
    }

    private void commitOnce(Runnable commit) {
        if (decided.compareAndSet(false, true)) {
            try {
                commit.run();
                committed.complete(ticket.id());
            } catch (RuntimeException | Error e) {
                work.cancel();
                committed.completeExceptionally(e);
            }
        }
    }

    /** The job, where the upload was queued. */
    private Optional<Job> awaitJob() {
        return committed.handle((id, failure) -> Optional.ofNullable(work.job)).join();
    }
}
