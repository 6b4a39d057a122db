package dev.stagedoctor.ingest.json;

/** Follows JSON byte by byte, to tell what lies inside strings. */
public final class StringState {
    private boolean inString;
    private boolean escaping;

    /** Whether the byte opens a string or lies in one. */
    public boolean accept(byte next) {
        if (escaping) {
            escaping = false;
        } else if (next == '"') {
            inString = !inString;
        } else if (next == '\\') {
            escaping = inString;
        }
        return inString;
    }

    /** Whether the last byte was a backslash that escapes the next. */
    public boolean isEscaping() {
        return escaping;
    }
}
