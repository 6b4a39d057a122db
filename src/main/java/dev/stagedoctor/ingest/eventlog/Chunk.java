package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.MemoryBudget;
import dev.stagedoctor.ingest.json.Scan;
import java.util.Arrays;

/** A reusable buffer of whole lines. */
final class Chunk {
    /** How much is read at a time: little enough to be parsed while it is still in the core's cache. */
    static final int STEP = 640 << 10;

    private final MemoryBudget.Lease memory;
    private byte[] bytes = {};
    private int length;

    Chunk(MemoryBudget.Lease memory) {
        this.memory = memory;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    void setLength(int newLength) {
        length = newLength;
    }

    /** Makes room for more bytes, a closing line feed and the padding that scans need. */
    void makeRoom(int more) {
        long needed = (long) length + more + 1 + Scan.PADDING;
        if (needed > bytes.length) {
            int capacity = Math.toIntExact(needed + needed / 2);
            int old = bytes.length;
            memory.add(capacity);
            bytes = Arrays.copyOf(bytes, capacity);
            memory.add(-old);
        }
    }

    void release() {
        memory.add(-bytes.length);
        bytes = new byte[0];
    }
}
