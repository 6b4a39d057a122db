package dev.stagedoctor.diagnosis.result;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A join, as Spark finally ran it.")
public record Join(
        Strategy strategy,
        Type type,
        Side left,
        Side right,

        @Schema(description = "It has a condition besides its equal keys.")
        boolean extraCondition,

        @Schema(description = "AQE split its skewed partitions.")
        boolean skewSplit,

        @Schema(
                description =
                        "A later operator in the stage relies on the join's partitioning, so AQE splits it only when forced.")
        boolean partitioningReused,

        @Schema(description = "The side that could be broadcast: legal for the join type, and small enough for memory.")
        @Nullable
        Position broadcastable,

        @Schema(description = "The broadcast threshold, in bytes, that would let Spark do so.") @Nullable
        Long broadcastThreshold) {

    /** The join's algorithm. */
    public enum Strategy {
        SORT_MERGE,
        SHUFFLED_HASH,
        BROADCAST_HASH,
        BROADCAST_NESTED_LOOP,
        CARTESIAN
    }

    /** Which rows the join keeps. */
    public enum Type {
        INNER,
        CROSS,
        LEFT_OUTER,
        RIGHT_OUTER,
        FULL_OUTER,
        LEFT_SEMI,
        LEFT_ANTI,
        EXISTENCE
    }

    /** One of the two inputs. */
    public enum Position {
        LEFT,
        RIGHT
    }

    @Schema(name = "JoinSide", description = "One input of a join.")
    public record Side(
            @Schema(description = "The table that its key comes from.") @Nullable
            Table table,

            List<Shuffle.Key> keys,

            @Schema(description = "Its size in memory, which is what broadcast thresholds are compared with.") @Nullable
            Long bytes,

            @Nullable Long rows,

            @Schema(
                    description =
                            "It comes straight from a shuffle that Spark added for the join, as AQE's skew split needs.")
            boolean shuffledForJoin) {}

    public Side side(Position position) {
        return position == Position.LEFT ? left : right;
    }
}
