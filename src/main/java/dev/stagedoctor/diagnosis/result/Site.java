package dev.stagedoctor.diagnosis.result;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Where in the query a finding is, as far as the plan tells. Remedies take their names from it.")
public record Site(
        @Schema(description = "The shuffle that fed the stage; of a join, the skewed side's.") @Nullable
        Shuffle shuffle,

        @Nullable Join join,
        @Schema(description = "The join's skewed side.") Join.@Nullable Position side,

        @Schema(description = "The aggregate or window functions computed over the key.")
        List<Call> functions,

        @Schema(description = "The order of the window or sort.")
        List<Order> orderBy,

        @Schema(description = "The table that was read, or for a write, written.") @Nullable
        Table table) {

    public static final Site UNKNOWN = of(null);

    public static Site of(@Nullable Table table) {
        return new Site(null, null, null, List.of(), List.of(), table);
    }

    @Schema(
            description =
                    "A function call. It has a column only where that is its one argument; count(*) has the column *.")
    public record Call(
            String function,
            @Nullable String column,
            boolean distinct,
            @Nullable Frame frame,

            @Schema(description = "Where its argument is a struct of plain columns: those columns.")
            List<String> fields) {}

    /** Which rows of its partition a window function sees. */
    public enum Frame {
        WHOLE,
        RUNNING_ROWS,
        RUNNING_RANGE,
        OTHER
    }

    @Schema(description = "One column of an ordering.")
    public record Order(String column, boolean descending, boolean nullsFirst) {}
}
