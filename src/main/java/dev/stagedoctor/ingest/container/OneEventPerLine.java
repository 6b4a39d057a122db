package dev.stagedoctor.ingest.container;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stagedoctor.ingest.json.StringState;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** Puts back one event on each line, in a log that was indented or gathered into an array, as jq does. */
final class OneEventPerLine extends FilterInputStream {
    private static final Pattern RESHAPED = Pattern.compile("\\s*+(\\[\\s*+\\{|\\{[ \\t\\r]*+\\n)");

    private final StringState strings = new StringState();
    private int depth;

    OneEventPerLine(InputStream in) {
        super(in);
    }

    static boolean isNeededFor(byte[] head) {
        return RESHAPED.matcher(new String(head, 0, Math.min(head.length, 1024), ISO_8859_1))
                .lookingAt();
    }

    @Override
    public int read() throws IOException {
        int next = in.read();
        return next < 0 ? next : translate((byte) next) & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        for (int at = offset; at < offset + count; at++) {
            into[at] = translate(into[at]);
        }
        return count;
    }

    private byte translate(byte next) {
        if (strings.accept(next)) {
            return next;
        }
        if (next == '{') {
            depth++;
        } else if (next == '}') {
            depth--;
        } else if (depth > 0) {
            return next == '\n' ? (byte) ' ' : next;
        } else if (next == '[' || next == ']') {
            return ' ';
        } else if (next == ',') {
            return '\n';
        }
        return next;
    }
}
