package dev.stagedoctor.diagnosis.result;

import dev.stagedoctor.run.Warning;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What is wrong with the application as a whole.")
public record Summary(
        ApplicationReport application,

        @Schema(description = "The first finding's cause; with none, HEALTHY or INCONCLUSIVE.")
        Verdict verdict,

        @Schema(description = "The verdict in one sentence.")
        String headline,

        @Schema(description = "What failed the run, then by secondsLost. A problem that repeats is listed once.")
        List<Finding> findings,

        @Schema(description = "With INCONCLUSIVE: why, and what to send instead.") @Nullable
        String sendInstead,

        List<Warning> warnings,
        @Nullable WallTime wallTime,
        List<SizingAdvice> sizing,
        List<Trend> trends,

        @Schema(description = "The application's allow-listed Spark settings.")
        Map<String, String> settings,

        @Schema(description = "How many stage attempts ran.")
        int stageCount,

        @Schema(description = "Changes when the same input would be judged differently.")
        int rulesVersion) {

    public Summary withFindings(List<Finding> changed, String newHeadline) {
        return new Summary(
                application,
                verdict,
                newHeadline,
                changed,
                sendInstead,
                warnings,
                wallTime,
                sizing,
                trends,
                settings,
                stageCount,
                rulesVersion);
    }
}
