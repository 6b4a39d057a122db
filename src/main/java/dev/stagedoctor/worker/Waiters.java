package dev.stagedoctor.worker;

import dev.stagedoctor.problem.Causes;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Lets clients wait for a diagnosis to end without holding a thread or a connection. */
@ApplicationScoped
public class Waiters {
    /** Notifications are lost while the listener reconnects, and some connection poolers pass none on. */
    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final Map<CompletableFuture<Boolean>, UUID> waiting = new ConcurrentHashMap<>();
    private final ExecutorService readers = Threads.pool("reader", 4);
    private volatile boolean dismissed;

    /** Reads until the answer is final or the time is up. A database outage within that time is sat out. */
    public <T> CompletableFuture<T> await(UUID id, Duration patience, Supplier<T> read, Predicate<T> isFinal) {
        Wait<T> wait = new Wait<>(id, System.nanoTime() + patience.toNanos(), read, isFinal, new CompletableFuture<>());
        readers.execute(() -> look(wait));
        return wait.answer();
    }

    private record Wait<T>(
            UUID id, long deadline, Supplier<T> read, Predicate<T> isFinal, CompletableFuture<T> answer) {}

    private <T> void look(Wait<T> wait) {
        // Registered before reading, so that an ending in between is not missed.
        CompletableFuture<Boolean> signal = new CompletableFuture<>();
        waiting.put(signal, wait.id());
        long left = dismissed ? 0 : wait.deadline() - System.nanoTime();
        try {
            T value = wait.read().get();
            if (left <= 0 || wait.isFinal().test(value)) {
                wait.answer().complete(value);
            }
        } catch (RuntimeException | Error e) {
            if (left <= 0 || !Causes.isOutage(e)) {
                wait.answer().completeExceptionally(e);
            }
        }
        if (wait.answer().isDone()) {
            waiting.remove(signal);
            return;
        }
        var unused = signal.completeOnTimeout(false, Math.min(left, RECHECK.toNanos()), TimeUnit.NANOSECONDS)
                .thenRunAsync(
                        () -> {
                            waiting.remove(signal);
                            look(wait);
                        },
                        readers);
    }

    void wake(UUID id) {
        waiting.forEach((signal, awaited) -> {
            if (awaited.equals(id)) {
                signal.complete(true);
            }
        });
    }

    /** Answers everyone with what there is, because the service is stopping. */
    void dismissAll() {
        dismissed = true;
        waiting.keySet().forEach(signal -> signal.complete(true));
    }

    @PreDestroy
    void close() {
        readers.shutdownNow();
    }
}
