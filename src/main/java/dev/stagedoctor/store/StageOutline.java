package dev.stagedoctor.store;

import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.Severity;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.run.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Enough of a stage to list it or draw it on a timeline. */
public record StageOutline(
        int stageId,
        int attemptId,
        String name,
        Stage.Status status,
        Verdict verdict,
        @Nullable Severity severity,
        @Nullable Double secondsLost,
        @Nullable Long submittedMs,
        @Nullable Long durationMs,
        int tasks) {

    static StageOutline of(StageReport stage) {
        return new StageOutline(
                stage.stageId(),
                stage.attemptId(),
                stage.name(),
                stage.status(),
                stage.verdict(),
                worstSeverity(stage.findings()),
                totalLoss(stage.findings()),
                stage.submittedMs(),
                stage.durationMs(),
                stage.totals().tasks());
    }

    static @Nullable Severity worstSeverity(List<Finding> findings) {
        return findings.stream()
                .map(Finding::severity)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    static @Nullable Double totalLoss(List<Finding> findings) {
        return findings.stream()
                .map(Finding::secondsLost)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .map(seconds -> Math.round(seconds * 10) / 10.0)
                .orElse(null);
    }
}
