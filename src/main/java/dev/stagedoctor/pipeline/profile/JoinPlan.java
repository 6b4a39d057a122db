package dev.stagedoctor.pipeline.profile;

import dev.stagedoctor.diagnosis.result.Join;
import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.Table;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a join ran. Its name leaves the strategy out, so that it matches across runs whichever Spark chose. */
public record JoinPlan(Join.Strategy strategy, boolean skewSplit) {
    public boolean broadcast() {
        return strategy == Join.Strategy.BROADCAST_HASH || strategy == Join.Strategy.BROADCAST_NESTED_LOOP;
    }

    /** The sides are sorted, since Spark's optimiser may swap them. */
    static String name(Join join) {
        return Stream.of(join.left(), join.right()).map(JoinPlan::name).sorted().collect(Collectors.joining(" with "));
    }

    private static String name(Join.Side side) {
        return tableName(side.table())
                + side.keys().stream().map(Shuffle.Key::column).collect(Collectors.joining(", ", "(", ")"));
    }

    /** Long numbers are masked, because a nightly job often reads a folder named for its date. */
    static String tableName(@Nullable Table table) {
        return table == null ? "" : String.join(".", table.name()).replaceAll("\\d[\\d_-]{2,}\\d", "#");
    }
}
