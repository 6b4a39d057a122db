package dev.stagedoctor.diagnosis.hotkey;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 32-bit MurmurHash3 as Spark computes it, which treats the last bytes of a string unlike any stock version. */
final class Murmur3 {
    private Murmur3() {}

    static int ofInt(int value, int seed) {
        return finish(mix(seed, value), Integer.BYTES);
    }

    static int ofLong(long value, int seed) {
        return finish(mix(mix(seed, (int) value), (int) (value >>> 32)), Long.BYTES);
    }

    static int ofBytes(byte[] bytes, int seed) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int hash = seed;
        while (buffer.hasRemaining()) {
            hash = mix(hash, buffer.remaining() >= Integer.BYTES ? buffer.getInt() : buffer.get());
        }
        return finish(hash, bytes.length);
    }

    private static int mix(int hash, int word) {
        int scrambled = Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593;
        return Integer.rotateLeft(hash ^ scrambled, 13) * 5 + 0xe6546b64;
    }

    private static int finish(int hash, int length) {
        int mixed = hash ^ length;
        mixed = (mixed ^ (mixed >>> 16)) * 0x85ebca6b;
        mixed = (mixed ^ (mixed >>> 13)) * 0xc2b2ae35;
        return mixed ^ (mixed >>> 16);
    }
}
