package dev.stagedoctor.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what other processes do. The limit is generous, because it is there only to end a test that has failed. */
final class Patience {
    static final Duration LIMIT = Duration.ofSeconds(90);

    private Patience() {}

    static void until(String what, Callable<Boolean> holds) throws Exception {
        Instant deadline = Instant.now().plus(LIMIT);
        while (!holds.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("Waited in vain until " + what);
            }
            Thread.sleep(50);
        }
    }
}
