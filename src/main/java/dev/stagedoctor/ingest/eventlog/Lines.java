package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.Limits;
import dev.stagedoctor.ingest.container.Content;
import dev.stagedoctor.ingest.json.Scan;

/** Cuts a file into chunks that end where a line ends. */
final class Lines {
    /** A line this long is mostly huge strings, which are not worth their memory. */
    private static final int SHORTEN_FROM = 2 << 20;

    private final Content content;
    private final Limits limits;
    private byte[] startOfNextLine = {};
    private int carried;
    private boolean isExhausted;

    Lines(Content content, Limits limits) {
        this.content = content;
        this.limits = limits;
    }

    boolean isExhausted() {
        return isExhausted;
    }

    void fill(Chunk chunk) {
        chunk.setLength(0);
        chunk.makeRoom(carried + Chunk.STEP);
        System.arraycopy(startOfNextLine, 0, chunk.bytes(), 0, carried);
        chunk.setLength(carried);
        StringShortener shortener = new StringShortener();
        long lineBytes = chunk.length();
        while (true) {
            chunk.makeRoom(Chunk.STEP);
            int from = chunk.length();
            int end = from + content.fill(chunk.bytes(), from, Chunk.STEP);
            int lineEnd = Scan.lastLineFeed(chunk.bytes(), from, end);
            if (lineEnd >= 0 || end == from) {
                // The parser measures the lines that were not shortened.
                if (lineBytes >= SHORTEN_FROM && lineEnd >= 0) {
                    limits.checkLine(lineBytes + Scan.lineFeed(chunk.bytes(), from) - from);
                }
                close(chunk, lineEnd, end);
                return;
            }
            lineBytes += end - from;
            limits.checkLine(lineBytes);
            chunk.setLength(lineBytes < SHORTEN_FROM ? end : shortener.shorten(chunk.bytes(), end));
        }
    }

    private void close(Chunk chunk, int lineEnd, int end) {
        if (lineEnd >= 0) {
            carried = end - lineEnd - 1;
            if (carried > startOfNextLine.length) {
                startOfNextLine = new byte[Math.min(Chunk.STEP, 2 * carried)];
            }
            System.arraycopy(chunk.bytes(), lineEnd + 1, startOfNextLine, 0, carried);
            chunk.setLength(lineEnd + 1);
            return;
        }
        isExhausted = true;
        if (end > 0) {
            chunk.bytes()[end] = '\n';
            chunk.setLength(end + 1);
        }
    }
}
