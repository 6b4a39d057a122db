package dev.stagedoctor.store;

import dev.stagedoctor.diagnosis.result.Report;
import io.quarkus.narayana.jta.runtime.TransactionConfiguration;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.util.Optional;
import java.util.UUID;

/** Ends diagnoses. The result, the stages and the removal of the upload are one commit, which happens at most once. */
@ApplicationScoped
public class Results {
    /** The channel that wakes waiting clients, with the diagnosis's id. */
    public static final String CHANNEL = "diagnosis_ended";

    private final Sql sql;
    private final Leases leases;
    private final Event<DiagnosisEnded> ended;

    Results(Sql sql, Leases leases, Event<DiagnosisEnded> ended) {
        this.sql = sql;
        this.leases = leases;
        this.ended = ended;
    }

    /** Stores a diagnosis that ended before it had to be queued. */
    @Transactional
    @TransactionConfiguration(timeout = 600)
    public void create(Ticket ticket, Ending ending) {
        store(DiagnosisEntity.of(ticket, Status.RUNNING), ending);
    }

    /** Does nothing where the job was deleted or taken over. */
    @Transactional
    @TransactionConfiguration(timeout = 600)
    public void finish(Job job, Ending ending) {
        // The diagnosis is locked before the job, in the order that deleting takes them.
        DiagnosisEntity diagnosis = DiagnosisEntity.findById(job.id(), LockModeType.PESSIMISTIC_WRITE);
        if (diagnosis != null && leases.finish(job)) {
            store(diagnosis, ending);
            sql.query("select pg_notify(?, ?)", row -> true, CHANNEL, job.id().toString());
        }
    }

    private void store(DiagnosisEntity diagnosis, Ending ending) {
        diagnosis.end(ending);
        diagnosis.persist();
        Report report = ending.report();
        if (report != null) {
            StageBlock.persist(StageBlock.pack(diagnosis.id, report.stages()));
        }
        // Observers may write plain SQL that refers to the diagnosis.
        diagnosis.flush();
        ended.fire(new DiagnosisEnded(diagnosis, report));
    }

    /** The diagnosis that an earlier request with this idempotency key made. */
    public record Earlier(UUID id, String requestDigest) {}

    public Optional<Earlier> earlier(Submission submission) {
        if (submission.idempotencyKey() == null) {
            return Optional.empty();
        }
        return sql
                .query(
                        "select id, request_digest from diagnosis where team = ? and idempotency_key = ?",
                        row -> new Earlier(row.getObject(1, UUID.class), row.getString(2)),
                        submission.team(),
                        submission.idempotencyKey())
                .stream()
                .findFirst();
    }
}
