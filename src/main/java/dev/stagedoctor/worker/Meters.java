package dev.stagedoctor.worker;

import dev.stagedoctor.store.DiagnosisEnded;
import dev.stagedoctor.store.DiagnosisEntity;
import dev.stagedoctor.store.JobQueue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jboss.logging.Logger;

/** What operators see of the work: metrics, and a log line for each diagnosis. Neither holds anything from a log. */
@Singleton
@Startup
class Meters {
    static final String LOG_FIELD = "diagnosisId";

    private static final Logger LOG = Logger.getLogger(Meters.class);

    private final MeterRegistry registry;
    private final Counter bytes;
    private final Counter crashes;
    private final Timer duration;

    Meters(MeterRegistry registry, JobQueue queue) {
        this.registry = registry;
        bytes = Counter.builder("stagedoctor.received.bytes")
                .description("Bytes of logs uploaded or fetched")
                .register(registry);
        crashes = Counter.builder("stagedoctor.crashes")
                .description("Tries that ended in an unexpected error")
                .register(registry);
        duration = Timer.builder("stagedoctor.diagnosis.duration")
                .description("From the end of the upload to the stored result")
                .serviceLevelObjectives(LongStream.of(50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 600_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
        gauge(
                "stagedoctor.queue.jobs",
                "Diagnoses that have not ended, on all replicas",
                () -> queue.depth().jobs());
        gauge(
                "stagedoctor.queue.bytes",
                "The size of their uploads",
                () -> queue.depth().bytes());
        gauge(
                "stagedoctor.queue.oldest.seconds",
                "The age of the oldest of them",
                () -> queue.depth().oldestSeconds());
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    void received(long size) {
        bytes.increment((double) size);
    }

    void crashed() {
        crashes.increment();
    }

    void ended(@Observes(during = TransactionPhase.AFTER_SUCCESS) DiagnosisEnded event) {
        DiagnosisEntity diagnosis = event.diagnosis();
        Duration took = Duration.between(diagnosis.createdAt, Instant.now());
        duration.record(took);
        if (diagnosis.verdict != null) {
            registry.counter("stagedoctor.verdicts", "verdict", diagnosis.verdict.name())
                    .increment();
            LOG.infof(
                    "Diagnosis %s of team %s: %s after %d ms",
                    diagnosis.id, diagnosis.team, diagnosis.verdict, took.toMillis());
        } else {
            registry.counter("stagedoctor.failures", "code", String.valueOf(diagnosis.errorCode))
                    .increment();
            LOG.infof("Diagnosis %s of team %s failed: %s", diagnosis.id, diagnosis.team, diagnosis.errorCode);
        }
    }
}
