package dev.stagedoctor.worker;

import dev.stagedoctor.store.Ticket;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Settles, once, whether work that began on an arriving upload counts. It does if the upload is whole and accepted
 * before the work is called off.
 */
final class Admission {
    /** How long a worker may wait for a client, in all. A slower upload is read again when it is whole. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Waking the reader for every piece would cost the event loop more than these looks do. */
    private static final Duration GLANCE = Duration.ofMillis(1);

    private final CompletableFuture<Ticket> ticket = new CompletableFuture<>();
    private final AtomicLong waitedNanos = new AtomicLong();

    /** False if the work was called off first. */
    boolean grant(Ticket issued) {
        return ticket.complete(issued);
    }

    /** False if it was granted first. */
    boolean callOff() {
        return ticket.cancel(false);
    }

    /** Waits a moment, and tells whether it is granted. Once the work is called off, throws {@link CancellationException}. */
    boolean awaitBriefly() {
        if (!ticket.isDone()) {
            long start = System.nanoTime();
            LockSupport.parkNanos(GLANCE.toNanos());
            if (waitedNanos.addAndGet(System.nanoTime() - start) > PATIENCE.toNanos()) {
                callOff();
            }
        }
        return ticket.getNow(null) != null;
    }

    /** Like {@link #awaitBriefly}, until it is settled. */
    Ticket awaitTicket() {
        while (!ticket.isDone()) {
            awaitBriefly();
        }
        return ticket.join();
    }
}
