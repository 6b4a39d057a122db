package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.json.Json;
import dev.stagedoctor.ingest.json.StringState;

/** Drops, from a line that is still arriving, the parts of its strings that lie beyond what is ever decoded. */
final class StringShortener {
    private final StringState state = new StringState();
    private int done;
    private int keptOfString;
    private boolean isDropping;

    /** Shortens the bytes up to {@code end} in place, and gives their new end. */
    int shorten(byte[] bytes, int end) {
        int kept = done;
        for (int at = done; at < end; at++) {
            byte next = bytes[at];
            if (!state.isEscaping()) {
                // An escape goes or stays whole. The last byte stays, as the rest of the line may not pass through
                // here.
                isDropping = keptOfString > Json.LONGEST_TEXT_BYTES && at < end - 1;
            }
            if (!state.accept(next)) {
                keptOfString = 0;
                bytes[kept++] = next;
            } else if (!isDropping) {
                keptOfString++;
                bytes[kept++] = next;
            }
        }
        done = kept;
        return kept;
    }
}
