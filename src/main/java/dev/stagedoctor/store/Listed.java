package dev.stagedoctor.store;

import dev.stagedoctor.diagnosis.result.Severity;
import dev.stagedoctor.diagnosis.result.Verdict;
import io.quarkus.hibernate.orm.panache.common.ProjectedFieldName;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(name = "ListedDiagnosis", description = "A diagnosis in brief.")
public record Listed(
        UUID id,
        Status status,
        Instant createdAt,
        @Nullable String pipeline,
        @Nullable String runId,
        Map<String, String> labels,

        @Schema(examples = "app-20270102164037-0000") @Nullable
        String applicationId,

        @Schema(examples = "nightly-billing") @Nullable String applicationName,
        @Nullable Verdict verdict,

        @Schema(description = "Of its worst finding.") @Nullable
        Severity severity,

        @Schema(description = "The sum over its findings.") @Nullable
        Double secondsLost,

        @Schema(description = "The verdict in one sentence.") @Nullable
        String headline,

        @Schema(description = "Its gate's status.", examples = "PASSED") @ProjectedFieldName("gateStatus") @Nullable
        String gate) {}
