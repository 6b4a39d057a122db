package dev.stagedoctor.diagnosis.result;

import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A change that removes a finding.")
public record Remedy(
        @Schema(examples = "ISOLATE_HOT_KEY") String id,
        @Schema(description = "What to do, in one line.") String title,
        String why,

        @Schema(description = "Spark settings to set, with their values.")
        Map<String, String> settings,

        @Nullable Code code,
        @Schema(description = "How to see that it worked.") String verify) {

    @Schema(description = "The change in each language that can express it.")
    public record Code(
            @Nullable String sql,
            @Nullable String pyspark,
            @Nullable String scala) {}
}
