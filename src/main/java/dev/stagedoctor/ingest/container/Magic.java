package dev.stagedoctor.ingest.container;

import java.util.Arrays;
import java.util.HexFormat;

/** The fixed bytes by which a format makes itself known. */
final class Magic {
    private Magic() {}

    static boolean at(byte[] head, int offset, String hex) {
        byte[] magic = HexFormat.of().parseHex(hex);
        int end = offset + magic.length;
        return end <= head.length && Arrays.equals(head, offset, end, magic, 0, magic.length);
    }
}
