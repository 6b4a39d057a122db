package dev.stagedoctor.diagnosis.hotkey;

import dev.stagedoctor.diagnosis.result.Figure;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.run.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks the result of a finding's counting query against the stage's hot partitions.
 *
 * @param detail the outcome in words; it names no value, so it is safe to log
 * @param keys the confirmed keys, hottest first
 */
public record KeyCheck(boolean confirmed, String detail, List<HotKey.Confirmed> keys) {
    private static final int MOST_KEYS = 10;
    private static final int TOP_ROWS = 100;
    private static final int MOST_READINGS = 256;
    private static final int MOST_VALUE_LENGTH = 1000;

    public static KeyCheck of(StageReport stage, byte[] body) {
        Finding finding = stage.findings().stream()
                .filter(each -> each.hotKey() != null)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "NO_HOT_KEY", "This stage has no finding with a key, so there is nothing to confirm."));
        HotKey key = Objects.requireNonNull(finding.hotKey());
        List<HotKey.Confirmed> counts = KeyCounts.read(body, key.columns());
        List<HotKey.Confirmed> big = counts.stream()
                .limit(TOP_ROWS)
                .filter(count -> standsOut(count, counts, finding))
                .toList();
        if (big.isEmpty()) {
            return refuted(
                    "No key in the result stands out from the others or has enough rows to explain the hot task. Count the data that this run read, after its filters.");
        }
        big.forEach(KeyCheck::requireWhole);
        Shuffle shuffle = finding.site().shuffle();
        List<Shuffle.Key> parts = shuffle == null ? List.of() : shuffle.keys();
        if (shuffle == null
                || key.partitions().isEmpty()
                || shuffle.keys().stream().anyMatch(Shuffle.Key::computed)) {
            List<HotKey.Confirmed> keys = big.stream()
                    .limit(MOST_KEYS)
                    .map(count -> readings(count, parts).get(0))
                    .toList();
            return new KeyCheck(
                    true, "Confirmed by count alone: this stage's tasks cannot be traced to a hash of the key.", keys);
        }
        List<HotKey.Confirmed> keys = big.stream()
                .flatMap(count -> readings(count, parts).stream()
                        .filter(reading -> landsInHot(reading, shuffle, key))
                        .limit(1))
                .limit(MOST_KEYS)
                .toList();
        if (keys.isEmpty()) {
            big.forEach(count -> requireTyped(readings(count, parts).get(0), parts));
            return refuted(
                    "None of the biggest keys hashes to a hot partition. Count the data that this run read, after its filters, and send the values as Spark shows them.");
        }
        return new KeyCheck(
                true,
                "Confirmed: " + Units.count(keys.size(), "big key") + (keys.size() == 1 ? " hashes" : " hash")
                        + " to the stage's hot partitions.",
                keys);
    }

    private static KeyCheck refuted(String detail) {
        return new KeyCheck(false, detail, List.of());
    }

    /** Counts of a sample are smaller than the stage's rows, so a key may also stand out by comparison. */
    private static boolean standsOut(HotKey.Confirmed count, List<HotKey.Confirmed> all, Finding finding) {
        long hotRows = finding.evidence().getOrDefault(Figure.WORST_TASK_ROWS, 0L)
                - finding.evidence().getOrDefault(Figure.MEDIAN_TASK_ROWS, 0L);
        boolean explainsTask = hotRows > 0 && count.rows() >= hotRows / 5;
        return count.rows() >= all.get(0).rows() / 20
                && (explainsTask
                        || all.size() == 1
                        || count.rows() >= 3 * all.get(all.size() - 1).rows());
    }

    private static void requireWhole(HotKey.Confirmed count) {
        for (String value : count.values()) {
            if (value != null && value.length() == 20 && value.endsWith("...")) {
                throw CountsTable.bad("show() cut a key short. Call it with truncate=False.");
            }
            if (value != null && (value.length() > MOST_VALUE_LENGTH || value.contains("\ufffd"))) {
                throw CountsTable.bad("A key is longer than 1,000 characters, or the text is not UTF-8.");
            }
        }
    }

    /** A spreadsheet rewrites dates, and 01/02/2024 could be either of two days. */
    private static void requireTyped(HotKey.Confirmed count, List<Shuffle.Key> parts) {
        for (int column = 0; column < parts.size(); column++) {
            String type = parts.get(column).type();
            if (type != null && Partitioner.hash(count.values().get(column), type, Partitioner.SEED) == null) {
                throw CountsTable.bad("The key with " + Units.count(count.rows(), "row") + " is not a " + type
                        + " in column " + parts.get(column).column()
                        + ". Write values as Spark shows them, and dates as 2024-12-31.");
            }
        }
    }

    /** In text, NULL, null and an empty cell can be a missing value or that very string. The hash tells which. */
    private static List<HotKey.Confirmed> readings(HotKey.Confirmed count, List<Shuffle.Key> parts) {
        List<List<@Nullable String>> readings = List.of(new ArrayList<>());
        for (int column = 0; column < count.values().size(); column++) {
            String value = plain(
                    count.values().get(column),
                    column < parts.size() ? parts.get(column).type() : null);
            boolean mayBeNull = value != null && value.matches("(?i)|null|none|nan|\\\\N|<NA>");
            List<@Nullable String> meanings = mayBeNull ? Arrays.asList(null, value) : Collections.singletonList(value);
            readings = readings.stream()
                    .flatMap(start -> meanings.stream().map(meaning -> {
                        List<@Nullable String> longer = new ArrayList<>(start);
                        longer.add(meaning);
                        return longer;
                    }))
                    .limit(MOST_READINGS)
                    .toList();
        }
        return readings.stream()
                .map(values -> new HotKey.Confirmed(values, count.rows()))
                .toList();
    }

    /** In pandas one NULL turns whole numbers into floats, and a spreadsheet may group their digits. */
    private static @Nullable String plain(@Nullable String value, @Nullable String type) {
        return value != null && type != null && type.endsWith("int")
                ? KeyCounts.ungrouped(value).replaceFirst("\\.0+$", "")
                : value;
    }

    private static boolean landsInHot(HotKey.Confirmed count, Shuffle shuffle, HotKey key) {
        List<Integer> hashes = List.of(Partitioner.SEED);
        for (int column = 0; column < shuffle.keys().size(); column++) {
            String type = shuffle.keys().get(column).type();
            String value = count.values().get(column);
            List<String> types = type == null ? Partitioner.HIDDEN_TYPES : List.of(type);
            hashes = hashes.stream()
                    .flatMap(seed -> types.stream().map(each -> Partitioner.hash(value, each, seed)))
                    .filter(Objects::nonNull)
                    .distinct()
                    .limit(MOST_READINGS)
                    .toList();
        }
        return hashes.stream()
                .map(hash -> Partitioner.partition(hash, shuffle.partitions()))
                .anyMatch(partition ->
                        key.partitions().stream().anyMatch(hot -> hot.from() <= partition && partition <= hot.to()));
    }
}
