package dev.stagedoctor.pipeline.profile;

import dev.stagedoctor.diagnosis.result.StageReport;
import java.util.Optional;

/** How far a stage's longest task ran past its median one. */
public record Tail(int stageId, long medianMs, long maxMs) {
    public static Optional<Tail> of(StageReport stage) {
        StageReport.Quantiles time = stage.metrics().get("executorRunTime");
        return time == null || time.median() == null || time.max() == null
                ? Optional.empty()
                : Optional.of(new Tail(stage.stageId(), time.median(), time.max()));
    }

    public long lengthMs() {
        return maxMs - medianMs;
    }

    /** A median of zero counts as the millisecond that Spark rounded down. */
    public double ratio() {
        return (double) maxMs / Math.max(medianMs, 1);
    }
}
