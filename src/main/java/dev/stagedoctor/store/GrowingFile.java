package dev.stagedoctor.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Reads a file that another thread is still writing. Closing it leaves the file open. */
final class GrowingFile extends InputStream {
    private final FileChannel file;
    private final LongSupplier written;
    private final BooleanSupplier awaitEnd;
    private long position;
    private boolean hasEnded;

    /** @param awaitEnd waits a moment, and tells whether all has been written */
    GrowingFile(FileChannel file, LongSupplier written, BooleanSupplier awaitEnd) {
        this.file = file;
        this.written = written;
        this.awaitEnd = awaitEnd;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (position == written.getAsLong()) {
            if (hasEnded) {
                return -1;
            }
            hasEnded = awaitEnd.getAsBoolean();
        }
        int count = file.read(
                ByteBuffer.wrap(into, offset, (int) Math.min(length, written.getAsLong() - position)), position);
        position += count;
        return count;
    }
}
