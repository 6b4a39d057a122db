package dev.stagedoctor.diagnosis.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "The key that the hot partitions were split by, and the values that may be to blame.")
public record HotKey(
        @Schema(description = "Bare names, of the skewed side.", examples = "[\"subscriber_id\"]")
        List<String> columns,

        @Schema(description = "The hot values' estimated share of that side's rows, from 0 to 1.") @Nullable
        Double rowShare,

        @Schema(description = "The hash partitions that are hot, hottest first.")
        List<HotPartition> partitions,

        @Schema(description = "Placeholders that hash into a hot partition, likeliest first. Hints, not proof.")
        List<Candidate> candidates,

        @Schema(description = "The chance that some placeholder would match although none is to blame.") @Nullable
        Double coincidence,

        @Schema(description = "What the log says about the value, in words.")
        String note,

        @Schema(description = "The query whose result confirms the key.")
        String query,

        @Schema(description = "Hot keys confirmed from that query's result, hottest first.")
        List<Confirmed> confirmed) {

    @Schema(description = "A hash partition. Where AQE merged partitions it is only known to lie in from..to.")
    public record HotPartition(int task, int from, int to) {}

    @Schema(description = "A value that may be hot. For a key of several columns, each of them holds it.")
    public record Candidate(
            @JsonInclude(JsonInclude.Include.ALWAYS)
            @Schema(description = "JSON null is SQL NULL.", nullable = true)
            @Nullable
            String value,

            @Schema(description = "The SQL type it was hashed as; absent for NULL.") @Nullable
            String type,

            int partition) {}

    @Schema(description = "A key that the user counted, with a value for each column. JSON null is SQL NULL.")
    public record Confirmed(List<@Nullable String> values, long rows) {}

    /** Whether the first candidate is sure enough to be named without its caveats. */
    public boolean likely() {
        return coincidence != null && coincidence <= 0.25;
    }

    public HotKey withConfirmed(List<Confirmed> keys, String newNote) {
        return new HotKey(columns, rowShare, partitions, candidates, coincidence, newNote, query, keys);
    }
}
