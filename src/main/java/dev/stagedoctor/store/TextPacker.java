package dev.stagedoctor.store;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Compresses an uncompressed log on its way into a spool, which is quicker than writing it all. Each piece becomes a zstd
 * frame of its own, so an upload holds no memory between its pieces.
 */
final class TextPacker {
    private static final int LEVEL = 1;
    private static final int PIECE_BYTES = 256 << 10;
    private static final ThreadLocal<TextPacker> OF_THREAD = ThreadLocal.withInitial(TextPacker::new);

    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(LEVEL);
    private final byte[] piece = new byte[PIECE_BYTES];
    private final byte[] frame = new byte[(int) Zstd.compressBound(PIECE_BYTES)];

    private TextPacker() {}

    static boolean suits(byte firstByte) {
        return firstByte == '{' || firstByte == '[';
    }

    /** Takes some of the bytes. The result holds until this thread's next call. */
    static ByteBuffer packNext(ByteBuffer bytes) {
        TextPacker own = OF_THREAD.get();
        int length = Math.min(bytes.remaining(), PIECE_BYTES);
        bytes.get(own.piece, 0, length);
        return ByteBuffer.wrap(
                own.frame, 0, own.compressor.compressByteArray(own.frame, 0, own.frame.length, own.piece, 0, length));
    }

    static InputStream unpack(InputStream frames) throws IOException {
        return new ZstdInputStreamNoFinalizer(frames, RecyclingBufferPool.INSTANCE);
    }
}
