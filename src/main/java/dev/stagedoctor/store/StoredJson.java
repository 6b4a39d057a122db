package dev.stagedoctor.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Values as they are stored: JSON in one zstd frame. Unknown fields are skipped, so replicas may differ in version. */
public final class StoredJson {
    public static final int FORMAT_VERSION = 1;

    private static final ObjectMapper MAPPER = new ObjectMapper()
            .registerModule(new JavaTimeModule())
            .setDefaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private StoredJson() {}

    public static byte[] pack(Object value) {
        try {
            return Zstd.compress(MAPPER.writeValueAsBytes(value), 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T unpack(byte[] packed, Class<T> type) {
        try {
            return MAPPER.readValue(Zstd.decompress(packed), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
