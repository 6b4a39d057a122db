package dev.stagedoctor.api;

import dev.stagedoctor.config.ServiceSettings;
import dev.stagedoctor.store.Spool;
import dev.stagedoctor.store.Spools;
import dev.stagedoctor.store.Submission;
import dev.stagedoctor.worker.Arrival;
import dev.stagedoctor.worker.Intake;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Takes a request's body in as a new diagnosis. */
@ApplicationScoped
class Uploads {
    private final Spools spools;
    private final Intake intake;
    private final Duration silence;

    Uploads(Spools spools, Intake intake, ServiceSettings settings) {
        this.spools = spools;
        this.intake = intake;
        this.silence = settings.limits().uploadSilence();
    }

    /** A committed diagnosis, and how much of the client's wait, counted from the end of its upload, is left. */
    record Accepted(UUID id, Duration waitLeft) {}

    /** Call on the request's event loop. */
    CompletableFuture<Accepted> accept(RoutingContext context, Submission submission, Duration patience) {
        Context loop = Vertx.currentContext();
        Executor onLoop = task -> loop.runOnContext(nothing -> task.run());
        long declared = context.get(FrontDoor.DECLARED_LENGTH, 0L);
        Spool spool = open();
        Arrival arrival = new Arrival(submission, spool);
        boolean mayReadAlong = !patience.isZero() && !UploadReceiver.isMultipart(context.request());
        return CompletableFuture.runAsync(() -> spool.expect(declared), Runnable::run)
                .thenCompose(fits -> intake.expect(arrival, declared, mayReadAlong))
                .thenComposeAsync(room -> UploadReceiver.receive(context, spool, silence), onLoop)
                .whenComplete((whole, failure) -> {
                    if (failure != null) {
                        arrival.abandon();
                    }
                })
                .thenCompose(whole -> {
                    Instant deadline = Instant.now().plus(patience);
                    return intake.accept(arrival, patience)
                            .thenApply(id -> new Accepted(id, Duration.between(Instant.now(), deadline)));
                });
    }

    private Spool open() {
        try {
            return spools.forUpload();
        } catch (IOException e) {
            throw Spools.diskFull();
        }
    }
}
