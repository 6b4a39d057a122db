package dev.stagedoctor.cli;

import dev.stagedoctor.ingest.Progress;
import java.io.PrintWriter;
import java.util.function.LongSupplier;

/** One line on the terminal that shows how far a long read has come, and is gone afterwards. */
final class ProgressLine implements Progress, AutoCloseable {
    private static final long QUIET_MS = 500;
    private static final long INTERVAL_MS = 200;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter terminal;
    private final LongSupplier clockMs;
    private long nextMs;
    private boolean isShown;

    ProgressLine(PrintWriter terminal, LongSupplier clockMs) {
        this.terminal = terminal;
        this.clockMs = clockMs;
        nextMs = clockMs.getAsLong() + QUIET_MS;
    }

    /** Java cannot tell whether standard error is a terminal, so the launcher says. */
    static ProgressLine onTerminal(PrintWriter err) {
        boolean isTerminal = Boolean.getBoolean("stagedoctor.terminal");
        return new ProgressLine(
                isTerminal ? err : new PrintWriter(PrintWriter.nullWriter()), System::currentTimeMillis);
    }

    @Override
    public void update(long bytesRead, long totalBytes) {
        if (clockMs.getAsLong() >= nextMs) {
            nextMs = clockMs.getAsLong() + INTERVAL_MS;
            isShown = true;
            terminal.print(ERASE_LINE + "Reading: "
                    + (totalBytes > 0 ? 100 * bytesRead / totalBytes + "%" : (bytesRead >> 20) + " MB"));
            terminal.flush();
        }
    }

    @Override
    public void close() {
        if (isShown) {
            terminal.print(ERASE_LINE);
            terminal.flush();
        }
    }
}
