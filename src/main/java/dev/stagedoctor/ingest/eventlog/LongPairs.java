package dev.stagedoctor.ingest.eventlog;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A small read-only map in a quarter of a hash map's memory. A long run holds hundreds of thousands of them. */
final class LongPairs extends AbstractMap<Long, Long> {
    static final int ENTRY_BYTES = 2 * Long.BYTES;

    private final long[] keysAndValues;

    LongPairs(long[] keysAndValues) {
        this.keysAndValues = keysAndValues;
    }

    @Override
    public @Nullable Long get(@Nullable Object key) {
        if (key instanceof Long wanted) {
            for (int at = 0; at < keysAndValues.length; at += 2) {
                if (keysAndValues[at] == wanted) {
                    return keysAndValues[at + 1];
                }
            }
        }
        return null;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return keysAndValues.length / 2;
    }

    @Override
    public Set<Entry<Long, Long>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return LongPairs.this.size();
            }

            @Override
            public Iterator<Entry<Long, Long>> iterator() {
                return IntStream.range(0, size())
                        .mapToObj(entry -> Map.entry(keysAndValues[2 * entry], keysAndValues[2 * entry + 1]))
                        .iterator();
            }
        };
    }
}
