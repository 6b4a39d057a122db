package dev.stagedoctor.ingest.container;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.xerial.snappy.Snappy;

/** snappy-java's stream format. The library's own reader allocates whatever a block claims, up to 2 GB. */
final class SnappyBlocks extends InputStream {
    private static final int LARGEST_BLOCK = 8 << 20;
    private static final int HEADER_START = 0x82534E41;
    private static final int REST_OF_HEADER = 12;

    private final DataInputStream in;
    private ByteArrayInputStream block = new ByteArrayInputStream(new byte[0]);

    /** @param in must know exactly whether it has more */
    SnappyBlocks(InputStream in) {
        this.in = new DataInputStream(in);
    }

    @Override
    public int read() throws IOException {
        return current().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return current().read(into, offset, length);
    }

    private ByteArrayInputStream current() throws IOException {
        while (block.available() == 0 && in.available() > 0) {
            int length = in.readInt();
            if (length == HEADER_START) {
                in.readFully(new byte[REST_OF_HEADER]);
            } else {
                byte[] packed = new byte[checked(length)];
                in.readFully(packed);
                checked(Snappy.uncompressedLength(packed));
                block = new ByteArrayInputStream(Snappy.uncompress(packed));
            }
        }
        return block;
    }

    private static int checked(int length) throws IOException {
        if (length < 0 || length > LARGEST_BLOCK) {
            throw new IOException("Not the length of a snappy block");
        }
        return length;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
