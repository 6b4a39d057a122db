package dev.stagedoctor.ingest.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cache of short strings, such as keys and host names, so that reading one again allocates nothing.
 *
 * <p>Events of one type have their keys in one order, whichever that is. So the next key is nearly always one that
 * followed the last key before, and comparing its bytes is several times quicker than finding its end and looking it up.
 */
final class Symbols {
    static final int LONGEST = 128;

    private static final int SLOT_BITS = 11;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private final Symbol[] slots = new Symbol[1 << SLOT_BITS];
    private final Symbol vacant = new Symbol(new byte[0], "");
    private int lastKey;

    Symbols() {
        Arrays.fill(slots, vacant);
    }

    /** The key at this position, if it is one that followed the last key before. */
    @Nullable
    Symbol guessKey(byte[] line, int at) {
        Symbol last = slots[lastKey];
        int slot = last.follower;
        if (!slots[slot].isKeyAt(line, at)) {
            slot = last.otherFollower;
            if (!slots[slot].isKeyAt(line, at)) {
                return null;
            }
        }
        lastKey = slot;
        return slots[slot];
    }

    /** Like {@link #text}, for a key that was not guessed. */
    String key(byte[] line, int start, int end) {
        Symbol last = slots[lastKey];
        lastKey = slotOf(line, start, end);
        last.otherFollower = last.follower;
        last.follower = lastKey;
        return slots[lastKey].text;
    }

    /** The string between the quotes before {@code start} and at {@code end}. */
    String text(byte[] line, int start, int end) {
        return slots[slotOf(line, start, end)].text;
    }

    private int slotOf(byte[] line, int start, int end) {
        long hash = 0;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = Long.rotateLeft((hash + Scan.word(line, at)) * SCRAMBLE, 31);
        }
        hash += Scan.word(line, at) & ((1L << ((end - at) * Byte.SIZE)) - 1);
        int slot = (int) ((hash * SCRAMBLE) >>> (Long.SIZE - SLOT_BITS));
        // Two slots for each hash, so that two frequent strings cannot keep evicting each other.
        if (slots[slot].is(line, start, end)) {
            return slot;
        }
        if (!slots[slot ^ 1].is(line, start, end)) {
            return add(slot, Arrays.copyOfRange(line, start, end));
        }
        return slot ^ 1;
    }

    private int add(int slot, byte[] bytes) {
        if (!slots[slot].equals(vacant)) {
            slots[slot ^ 1] = slots[slot];
        }
        // Interned, so that a switch matches it by identity.
        slots[slot] = new Symbol(
                bytes, Strings.decode(bytes, 0, bytes.length, LONGEST).intern());
        return slot;
    }
}
