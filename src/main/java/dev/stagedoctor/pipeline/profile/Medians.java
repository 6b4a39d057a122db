package dev.stagedoctor.pipeline.profile;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usual value of a few runs. */
public final class Medians {
    private Medians() {}

    /** Leaves out nulls. Of two middle values it takes the lower, so that one bad night in two does not pass for usual. */
    public static <T extends Comparable<T>> @Nullable T of(Stream<@Nullable T> values) {
        List<T> sorted = values.filter(Objects::nonNull).sorted().toList();
        return sorted.isEmpty() ? null : sorted.get((sorted.size() - 1) / 2);
    }
}
