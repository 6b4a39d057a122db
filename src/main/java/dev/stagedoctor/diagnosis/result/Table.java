package dev.stagedoctor.diagnosis.result;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A table, or a folder of files.")
public record Table(
        @Schema(description = "The parts of its qualified name; for a folder, its last name. Empty where unknown.")
        List<String> name,

        @Schema(description = "In lower case, such as parquet, csv, iceberg, delta or jdbc.") @Nullable
        String format,

        @Schema(description = "The columns that it is partitioned by on disk.")
        List<String> partitionColumns) {}
