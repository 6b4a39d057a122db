package dev.stagedoctor.store;

import dev.stagedoctor.ingest.Input;
import dev.stagedoctor.run.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;

/**
 * An upload's files, one after another, in a temporary file. The file has no name, so nobody else can open it and not
 * even a killed process leaves it behind. One thread writes it; after that, any number may read.
 */
public final class Spool extends OutputStream {
    private final FileChannel file;
    private final long maxBytes;
    private final LongConsumer onResize;
    private final CRC32C checksum = new CRC32C();
    private final List<Part> parts = new ArrayList<>();
    private long size;

    /** Where one of the files begins. */
    public record Part(String name, long start) {}

    /** {@code onResize} hears of each change in size, and may refuse growth by throwing. */
    Spool(Path folder, long maxBytes, LongConsumer onResize) throws IOException {
        file = FileChannel.open(
                Files.createTempFile(folder, "stagedoctor", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        this.maxBytes = maxBytes;
        this.onResize = onResize;
    }

    public void startPart(String name) {
        parts.add(new Part(name, size));
    }

    void restoreParts(List<Part> stored) {
        parts.addAll(stored);
    }

    public List<Part> parts() {
        return Collections.unmodifiableList(parts);
    }

    /** Refuses a size that is known ahead to be too large. */
    public void expect(long bytes) {
        if (bytes > maxBytes) {
            throw new BadInputException(
                    "UPLOAD_TOO_LARGE",
                    "The upload is larger than the limit of " + maxBytes
                            + " bytes. Compress it with zstd or gzip, or raise STAGEDOCTOR_LIMITS_UPLOAD_SIZE.");
        }
    }

    public void write(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        expect(size + length);
        onResize.accept(length);
        size += length;
        checksum.update(bytes.duplicate());
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte});
    }

    public long size() {
        return size;
    }

    /** Tells two uploads apart. It guards against a client's mistake, not against malice. */
    public String digest() {
        return size + ":" + checksum.getValue();
    }

    public List<Input> inputs() {
        List<Input> inputs = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            long start = parts.get(i).start();
            long end = i + 1 < parts.size() ? parts.get(i + 1).start() : size;
            inputs.add(Input.of(parts.get(i).name(), file, start, end - start));
        }
        return inputs;
    }

    InputStream readAll() throws IOException {
        return Input.of("", file, 0, size).opener().open();
    }

    /** Gives up the file. Unlike {@link #close}, which a writer may call, this is for the spool's owner. */
    public synchronized void discard() {
        onResize.accept(-size);
        size = 0;
        IOUtils.closeQuietly(file);
    }
}
