package dev.stagedoctor.ingest.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A cache of short strings, such as keys and host names, so that reading one again allocates nothing. */
final class Symbols {
    static final int LONGEST = 128;

    private static final int SLOT_BITS = 11;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private final @Nullable Symbol[] slots = new Symbol[1 << SLOT_BITS];

    /** The string between the quotes before {@code start} and at {@code end}. */
    Symbol get(byte[] line, int start, int end) {
        long hash = 0;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = Long.rotateLeft((hash + Scan.word(line, at)) * SCRAMBLE, 31);
        }
        hash += Scan.word(line, at) & ((1L << ((end - at) * Byte.SIZE)) - 1);
        int slot = (int) ((hash * SCRAMBLE) >>> (Long.SIZE - SLOT_BITS));
        // Two slots for each hash, so that two frequent strings cannot keep evicting each other.
        Symbol known = slots[slot];
        if (known != null && known.is(line, start, end)) {
            return known;
        }
        known = slots[slot ^ 1];
        return known != null && known.is(line, start, end) ? known : add(slot, Arrays.copyOfRange(line, start, end));
    }

    private Symbol add(int slot, byte[] bytes) {
        if (slots[slot] != null) {
            Symbol evicted = slots[slot ^ 1];
            if (evicted != null) {
                evicted.forget();
            }
            slots[slot ^ 1] = slots[slot];
        }
        // Interned, so that a switch matches it by identity.
        Symbol added = new Symbol(bytes, Strings.decode(bytes, 0, bytes.length, LONGEST).intern());
        slots[slot] = added;
        return added;
    }
}
