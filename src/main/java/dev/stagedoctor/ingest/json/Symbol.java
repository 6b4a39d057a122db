package dev.stagedoctor.ingest.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A short string that recurs. As a key, it remembers which keys came after it.
 *
 * <p>Events of one type have their keys in one order, whichever that is. So the next key is nearly always one of the two
 * remembered, and comparing its bytes is several times quicker than finding its end and looking it up.
 */
final class Symbol {
    /** The most that a guess compares, in four words. */
    static final int GUESS_BYTES = 4 * Long.BYTES;

    final String text;
    final byte[] bytes;

    /** As a key, with its quotes and colon. */
    final int keyLength;

    /** The key's four words, each followed by the mask of the bytes that count. */
    private final long[] pattern = new long[8];

    private @Nullable Symbol follower;
    private @Nullable Symbol otherFollower;

    Symbol(byte[] bytes, String text) {
        this.bytes = bytes;
        this.text = text;
        keyLength = bytes.length + 3;
        for (int at = 0; at < Math.min(keyLength, GUESS_BYTES); at++) {
            long value = at == 0 || at == keyLength - 2 ? '"' : at == keyLength - 1 ? ':' : bytes[at - 1] & 0xFF;
            int shift = at % Long.BYTES * Byte.SIZE;
            pattern[at / Long.BYTES * 2] |= value << shift;
            pattern[at / Long.BYTES * 2 + 1] |= 0xFFL << shift;
        }
    }

    boolean is(byte[] line, int start, int end) {
        return Arrays.equals(bytes, 0, bytes.length, line, start, end);
    }

    /** The key at this position, if it is one that followed this key before. */
    @Nullable Symbol guessFollower(byte[] line, int at) {
        if (follower != null && follower.isKeyAt(line, at)) {
            return follower;
        }
        return otherFollower != null && otherFollower.isKeyAt(line, at) ? otherFollower : null;
    }

    private boolean isKeyAt(byte[] line, int at) {
        long[] words = pattern;
        long difference = ((Scan.word(line, at + 24) ^ words[6]) & words[7])
                | ((Scan.word(line, at + 16) ^ words[4]) & words[5])
                | ((Scan.word(line, at + 8) ^ words[2]) & words[3])
                | ((Scan.word(line, at) ^ words[0]) & words[1]);
        return difference == 0;
    }

    void followedBy(Symbol key) {
        if (key.keyLength <= GUESS_BYTES) {
            otherFollower = follower;
            follower = key;
        }
    }

    /** Lets go of its followers, so that keys which never recur cannot form an endless chain. */
    void forget() {
        follower = null;
        otherFollower = null;
    }
}
