package dev.stagedoctor.diagnosis.remedy;

import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Shuffle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The hot key's values, where they are confirmed or the hint is strong enough to write into code. */
record HotValues(List<List<@Nullable String>> values, List<@Nullable String> types, boolean confirmed) {
    private static final double MAX_COINCIDENCE = 0.25;
    private static final int MAX_CANDIDATES = 3;

    static @Nullable HotValues of(Situation situation) {
        HotKey key = situation.finding().hotKey();
        Shuffle shuffle = situation.site().shuffle();
        if (key == null || shuffle == null || !situation.hasPlainKeys()) {
            return null;
        }
        List<@Nullable String> types = new ArrayList<>();
        shuffle.keys().forEach(part -> types.add(part.type()));
        List<List<@Nullable String>> values = new ArrayList<>();
        key.confirmed().stream()
                .filter(counted -> counted.values().size() == types.size())
                .forEach(counted -> values.add(counted.values()));
        if (!values.isEmpty()) {
            return new HotValues(values, types, true);
        }
        // A guess at a hidden type may be a value that the column cannot be compared with.
        List<HotKey.Candidate> likely = key.candidates().stream()
                .limit(MAX_CANDIDATES)
                .filter(candidate -> candidate.value() == null || !types.contains(null))
                .toList();
        boolean everyPartition = key.partitions().stream()
                .allMatch(hot ->
                        likely.stream().anyMatch(one -> one.partition() >= hot.from() && one.partition() <= hot.to()));
        if (likely.isEmpty() || !everyPartition || (key.coincidence() != null && key.coincidence() > MAX_COINCIDENCE)) {
            return null;
        }
        likely.forEach(candidate -> values.add(Collections.<@Nullable String>nCopies(types.size(), candidate.value())));
        return new HotValues(values, types, false);
    }

    /** Every hot key has a NULL in it, so none matches anything in a join. */
    boolean allNull() {
        return values.stream().allMatch(key -> key.stream().anyMatch(Objects::isNull));
    }

    /** True for the hot rows and false, never NULL, for all others. */
    String condition(List<String> columns) {
        return Sql.each(values, key -> equalTo(key, columns), " OR ");
    }

    private String equalTo(List<@Nullable String> key, List<String> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(at -> Sql.identifier(columns.get(at))
                        + (key.get(at) == null ? " IS NULL" : " <=> " + Sql.literal(key.get(at), types.get(at))))
                .collect(Collectors.joining(" AND "));
    }

    String named() {
        return values.size() > MAX_CANDIDATES
                ? "one of " + values.size() + " values"
                : Sql.each(values, HotValues::named, " or ");
    }

    private static String named(List<@Nullable String> key) {
        String parts = key.stream().map(value -> Sql.literal(value, null)).collect(Collectors.joining(", "));
        return key.size() == 1 ? parts : "(" + parts + ")";
    }
}
