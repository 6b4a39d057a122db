package dev.stagedoctor.ingest.container;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose first bytes can be looked at, and which remembers how it ended.
 *
 * <p>It gives every byte that came before a failure, and its {@link #available} is exact. Decoders rely on that to find
 * a further gzip member, and to hand over what they decoded before they meet a cut.
 */
final class Peekable extends InputStream {
    private static final int BUFFER_BYTES = 16 << 10;

    private final InputStream source;
    private byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int end;
    private volatile long consumed;
    private boolean sourceEnded;
    private boolean readPastEnd;
    private @Nullable Exception failure;

    Peekable(InputStream source) {
        this.source = source;
    }

    /** Up to {@code count} of the first bytes. Call it before any read. */
    byte[] peek(int count) {
        while (end < count && !sourceEnded) {
            if (end == buffer.length) {
                buffer = Arrays.copyOf(buffer, count);
            }
            end += fetch(buffer, end, buffer.length - end);
        }
        return Arrays.copyOf(buffer, Math.min(end, count));
    }

    @Override
    public int available() {
        while (start == end && !sourceEnded) {
            start = 0;
            end = fetch(buffer, 0, buffer.length);
        }
        return end - start;
    }

    @Override
    public int read() {
        return available() > 0 ? buffer[start++] & 0xFF : endOfStream();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (start == end && length >= BUFFER_BYTES && !sourceEnded) {
            int count = fetch(into, offset, length);
            if (count > 0) {
                return count;
            }
        }
        int count = Math.min(available(), length);
        System.arraycopy(buffer, start, into, offset, count);
        start += count;
        return count > 0 ? count : endOfStream();
    }

    private int endOfStream() {
        readPastEnd = true;
        return -1;
    }

    private int fetch(byte[] into, int offset, int length) {
        int count = -1;
        try {
            count = source.read(into, offset, length);
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
        sourceEnded = count < 0;
        long total = consumed + Math.max(0, count);
        consumed = total;
        return Math.max(0, count);
    }

    /** How many bytes the source has given. Any thread may ask. */
    long consumed() {
        return consumed;
    }

    /** Whether a reader wanted more than there was. */
    boolean wasReadPastEnd() {
        return readPastEnd;
    }

    /** What the source threw. To readers, the stream just ends there. */
    @Nullable
    Exception failure() {
        return failure;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
