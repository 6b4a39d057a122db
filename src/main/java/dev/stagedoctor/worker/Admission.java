package dev.stagedoctor.worker;

import dev.stagedoctor.store.Ticket;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Settles, once, whether work that began on an arriving upload counts. It does if the upload is whole and accepted
 * before the work is called off.
 */
final class Admission {
    private static final Duration GLANCE = Duration.ofMillis(1);

    private final CompletableFuture<Ticket> ticket = new CompletableFuture<>();

    /** False if the work was called off first. */
    boolean grant(Ticket issued) {
        return ticket.complete(issued);
    }

    /** False if it was granted first. */
    boolean callOff() {
        return ticket.cancel(false);
    }

    void callOffAfter(Duration patience) {
        CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(this::callOff);
    }

    /** Waits for the decision, and throws {@link CancellationException} if the work was called off. */
    Ticket ticket() {
        return ticket.join();
    }

    /** Like {@link #ticket}, but waits only a moment. Waking the reader for every piece would cost the event loop more. */
    boolean awaitBriefly() {
        if (!ticket.isDone()) {
            LockSupport.parkNanos(GLANCE.toNanos());
        }
        return ticket.getNow(null) != null;
    }
}
