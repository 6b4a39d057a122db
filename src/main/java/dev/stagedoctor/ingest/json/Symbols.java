package dev.stagedoctor.ingest.json;

import java.util.Arrays;

/** Turns short strings that recur, such as keys and host names, into one object each, with no allocation. */
final class Symbols {
    private static final int SLOT_BITS = 12;
    private static final int LONGEST = 128;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private record Symbol(long head, long tail, byte[] bytes, String text) {}

    private final Symbol[] slots = new Symbol[1 << SLOT_BITS];

    /** The string between the quotes before {@code start} and at {@code end}. */
    String get(byte[] bytes, int start, int end) {
        int length = end - start;
        long head = Scan.word(bytes, start);
        long tail = 0;
        if (length < Long.BYTES) {
            head &= (1L << (length * Byte.SIZE)) - 1;
        } else {
            tail = Scan.word(bytes, end - Long.BYTES);
        }
        int slot = (int) (((head * SCRAMBLE + tail + length) * SCRAMBLE) >>> (Long.SIZE - SLOT_BITS));
        // Two slots for each hash, so that two frequent strings cannot keep evicting each other.
        for (int probe = 0; probe < 2; probe++) {
            Symbol known = slots[slot ^ probe];
            if (known != null && known.head == head && known.tail == tail && known.bytes.length == length
                    && (length <= 2 * Long.BYTES || Arrays.equals(known.bytes, 0, length, bytes, start, end))) {
                return known.text;
            }
        }
        String text = Strings.decode(bytes, start, end, Json.LONGEST_NAME);
        if (length > LONGEST) {
            return text;
        }
        slots[slot ^ 1] = slots[slot];
        // Interned, so that a switch matches it by identity.
        slots[slot] = new Symbol(head, tail, Arrays.copyOfRange(bytes, start, end), text.intern());
        return slots[slot].text;
    }
}
