package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One part of a key, traced down the plan.
 *
 * @param attribute the plan's reference to it, such as {@code user_id#12L}
 * @param table where it is read from, if nothing but renaming lies between
 * @param sourceName its name there
 */
public record Column(
        Shuffle.Key key, String attribute, @Nullable Table table, String sourceName) {

    /** The one table that holds all the columns as they are. */
    public static @Nullable Table sourceOf(List<Column> columns) {
        List<@Nullable Table> tables =
                columns.stream().<@Nullable Table>map(Column::table).distinct().toList();
        return tables.size() == 1 ? tables.get(0) : null;
    }

    /** Like {@link #sourceOf}, where code can also use the keys' own names on it. */
    static @Nullable Table tableOf(List<Column> columns) {
        return columns.stream().allMatch(column -> column.sourceName.equals(column.key.column()))
                ? sourceOf(columns)
                : null;
    }

    static List<Shuffle.Key> keys(List<Column> columns) {
        return columns.stream().map(Column::key).toList();
    }
}
