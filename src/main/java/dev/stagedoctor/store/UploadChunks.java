package dev.stagedoctor.store;

import com.github.luben.zstd.Zstd;
import dev.stagedoctor.problem.Problem;
import dev.stagedoctor.run.BadInputException;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;

/** A queued upload in the database, compressed and encrypted in chunks, so that any replica can take it. */
@ApplicationScoped
public class UploadChunks {
    /** Under half of the smallest G1 region, where arrays start to be allocated in a slower way. */
    private static final int CHUNK_BYTES = 480 * 1024;

    private final Sql sql;
    private final UploadKey key;

    UploadChunks(Sql sql, UploadKey key) {
        this.sql = sql;
        this.key = key;
    }

    void store(UUID id, Spool spool) {
        byte[] buffer = new byte[(int) Math.min(CHUNK_BYTES, spool.size())];
        try (InputStream upload = spool.readAll()) {
            int length = upload.readNBytes(buffer, 0, buffer.length);
            for (int position = 0; length > 0; position++) {
                byte[] packed = Zstd.compress(length == buffer.length ? buffer : Arrays.copyOf(buffer, length), 1);
                sql.update(
                        "insert into upload_chunk values (?, ?, ?)",
                        id,
                        position,
                        key.seal(packed, id + "/" + position));
                length = upload.readNBytes(buffer, 0, buffer.length);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a connection for one chunk at a time. */
    public void restore(Job job, Job.Upload upload, Spool into) throws IOException {
        if (!upload.keyId().equals(key.id())) {
            throw new BadInputException(
                    Problem.KEY_MISSING,
                    "No running replica has the key that this upload was encrypted with. Send it again, and give all replicas the same STAGEDOCTOR_UPLOAD_KEY.");
        }
        into.restoreParts(upload.parts());
        for (int position = 0; into.size() < upload.bytes(); position++) {
            List<byte[]> found = sql.query(
                    "select sealed from upload_chunk where diagnosis_id = ? and position = ?",
                    row -> row.getBytes(1),
                    job.id(),
                    position);
            if (found.isEmpty()) {
                throw new CancellationException("The diagnosis was deleted or has ended elsewhere.");
            }
            into.write(Zstd.decompress(
                    key.open(found.get(0), job.id() + "/" + position).orElseThrow()));
        }
    }
}
