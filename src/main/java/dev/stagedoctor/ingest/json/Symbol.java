package dev.stagedoctor.ingest.json;

import java.util.Arrays;

/** A short string that recurs. */
final class Symbol {
    /** How much of a key, with its quotes and colon, is compared in words. */
    static final int KEY_BYTES = 4 * Long.BYTES;

    final String text;

    /** With its quotes and colon. */
    final int keyLength;

    /** The slots of the last two keys that came after this one. Numbers, as storing a reference costs the collector. */
    int follower;

    int otherFollower;

    private final byte[] bytes;

    /** The key's four words, each followed by the mask of the bytes that count. */
    private final long[] pattern = new long[8];

    Symbol(byte[] bytes, String text) {
        this.bytes = bytes;
        this.text = text;
        keyLength = bytes.length + 3;
        for (int at = 0; at < Math.min(keyLength, KEY_BYTES); at++) {
            long value = at == 0 || at == keyLength - 2 ? '"' : at == keyLength - 1 ? ':' : bytes[at - 1] & 0xFF;
            int shift = at % Long.BYTES * Byte.SIZE;
            pattern[at / Long.BYTES * 2] |= value << shift;
            pattern[at / Long.BYTES * 2 + 1] |= 0xFFL << shift;
        }
    }

    boolean is(byte[] line, int start, int end) {
        return Arrays.equals(bytes, 0, bytes.length, line, start, end);
    }

    boolean isKeyAt(byte[] line, int at) {
        long[] words = pattern;
        long difference = ((Scan.word(line, at + 24) & words[7]) ^ words[6])
                | ((Scan.word(line, at + 16) & words[5]) ^ words[4])
                | ((Scan.word(line, at + 8) & words[3]) ^ words[2])
                | ((Scan.word(line, at) & words[1]) ^ words[0]);
        return difference == 0 && (keyLength <= KEY_BYTES || isLongKeyAt(line, at));
    }

    private boolean isLongKeyAt(byte[] line, int at) {
        int quote = at + keyLength - 2;
        return quote + 1 < line.length && line[quote] == '"' && line[quote + 1] == ':' && is(line, at + 1, quote);
    }
}
