package dev.stagedoctor.diagnosis.hotkey;

import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the keys and their counts among a result's cells. */
final class KeyCounts {
    private static final Pattern COUNT_NAME = Pattern.compile("row_?count|count(\\(.*\\))?|cnt|n|rows");
    private static final Pattern GROUPED = Pattern.compile("\\d{1,3}([,.' _\u00a0\u202f\u2019]\\d{3})+");
    private static final Pattern NUMBER = Pattern.compile("\\+?\\d{1,18}([.,]\\d{1,18})?([eE]\\+?\\d{1,2})?");

    private KeyCounts() {}

    /** The biggest first. Columns are found by name where there is a header, else the count is last. */
    static List<HotKey.Confirmed> read(byte[] body, List<String> columns) {
        List<List<@Nullable String>> rows = CountsTable.read(body);
        int header = IntStream.range(0, rows.size())
                .filter(at -> names(rows.get(at)).stream().anyMatch(COUNT_NAME.asMatchPredicate()))
                .findFirst()
                .orElse(-1);
        List<String> names = header < 0 ? List.of() : names(rows.get(header));
        List<HotKey.Confirmed> counts = new ArrayList<>();
        for (int at = header + 1; at < rows.size(); at++) {
            List<@Nullable String> row = rows.get(at);
            if (row.stream().allMatch(cell -> cell == null || cell.isBlank())
                    || (header >= 0 && names(row).equals(names))) {
                continue;
            }
            int countAt = header < 0
                    ? row.size() - 1
                    : IntStream.range(0, names.size())
                            .filter(place ->
                                    COUNT_NAME.matcher(names.get(place)).matches())
                            .max()
                            .orElseThrow();
            Long count = countAt < row.size() ? count(row.get(countAt)) : null;
            if (header >= 0 && row.size() != names.size()) {
                throw CountsTable.bad("Row " + (at - header) + " has " + row.size() + " cells, and the header has "
                        + names.size() + ".");
            }
            if (count != null) {
                counts.add(new HotKey.Confirmed(values(row, names, columns, countAt), count));
            } else if (header >= 0 || !counts.isEmpty()) {
                throw CountsTable.bad("The count in row " + (at - header) + " is not a whole number.");
            }
        }
        if (counts.isEmpty()) {
            throw CountsTable.bad("No row with a key and a count was found.");
        }
        counts.sort(Comparator.comparingLong(count -> -count.rows()));
        return counts;
    }

    private static List<String> names(List<@Nullable String> row) {
        return row.stream()
                .map(cell -> cell == null ? "" : cell.strip().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** The query may use the table's own names for the columns, so their place decides where the names do not. */
    private static List<@Nullable String> values(
            List<@Nullable String> row, List<String> names, List<String> columns, int countAt) {
        int[] places = columns.stream()
                .mapToInt(column -> names.indexOf(column.toLowerCase(Locale.ROOT)))
                .toArray();
        if (Arrays.stream(places).anyMatch(place -> place < 0)) {
            // A spreadsheet or pandas adds columns that have no name.
            places = IntStream.range(0, row.size())
                    .filter(at ->
                            at != countAt && (names.isEmpty() || !names.get(at).isEmpty()))
                    .toArray();
        }
        if (places.length != columns.size()) {
            throw CountsTable.bad("The key has " + Units.count(columns.size(), "column") + " (" + Units.list(columns)
                    + "), and the result has " + places.length + " besides the count.");
        }
        List<@Nullable String> values = new ArrayList<>();
        Arrays.stream(places).forEach(place -> values.add(row.get(place)));
        return values;
    }

    /** In a whole number, a mark before groups of three digits can only separate thousands. */
    static String ungrouped(String whole) {
        return GROUPED.matcher(whole).matches() ? whole.replaceAll("\\D", "") : whole;
    }

    private static @Nullable Long count(@Nullable String cell) {
        String plain = cell == null ? "" : ungrouped(cell.strip());
        if (!NUMBER.matcher(plain).matches()) {
            return null;
        }
        double count = Double.parseDouble(plain.replace(',', '.'));
        return count == Math.rint(count) ? (long) count : null;
    }
}
