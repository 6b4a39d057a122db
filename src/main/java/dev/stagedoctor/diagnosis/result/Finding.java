package dev.stagedoctor.diagnosis.result;

import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "One cause of lost time or failure, with its evidence and its cure.")
public record Finding(
        Verdict cause,

        @Schema(description = "The form that the cause takes here.") @Nullable
        Symptom symptom,

        Severity severity,

        @Schema(description = "This is what failed the run.")
        boolean failedRun,

        @Schema(
                description = "Wall time that the run would save without it. Absent where it cannot be estimated.",
                examples = "836.0")
        @Nullable
        Double secondsLost,

        @Schema(
                examples =
                        "Task 42 read 783 times the median task's shuffle bytes and ran 14 min; the median ran 0.6 s.")
        String summary,

        @Schema(description = "The figures behind the summary, in whole milliseconds, bytes, rows or percent.")
        Map<Figure, Long> evidence,

        Operator operator,

        @Schema(description = "Ids of the stages that have it, the costliest first.")
        List<Integer> stages,

        @Schema(description = "Ids of the executors at fault.")
        List<String> executors,

        List<String> hosts,
        @Nullable HotKey hotKey,
        Site site,
        @Schema(description = "What to change, best first.") List<Remedy> remedies,
        @Schema(description = "What will not help.") List<Avoid> avoid) {

    public Finding withAdvice(List<Remedy> newRemedies, List<Avoid> newAvoid) {
        return new Finding(
                cause,
                symptom,
                severity,
                failedRun,
                secondsLost,
                summary,
                evidence,
                operator,
                stages,
                executors,
                hosts,
                hotKey,
                site,
                newRemedies,
                newAvoid);
    }

    public Finding withLoss(
            Severity newSeverity, @Nullable Double seconds, String newSummary, List<Integer> newStages) {
        return new Finding(
                cause,
                symptom,
                newSeverity,
                failedRun,
                seconds,
                newSummary,
                evidence,
                operator,
                newStages,
                executors,
                hosts,
                hotKey,
                site,
                remedies,
                avoid);
    }

    public Finding withHotKey(HotKey key) {
        return new Finding(
                cause,
                symptom,
                severity,
                failedRun,
                secondsLost,
                summary,
                evidence,
                operator,
                stages,
                executors,
                hosts,
                key,
                site,
                remedies,
                avoid);
    }
}
