package dev.stagedoctor.pipeline.profile;

import dev.stagedoctor.diagnosis.result.ApplicationReport;
import dev.stagedoctor.diagnosis.result.Report;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Summary;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.diagnosis.result.WallTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few figures of a run that its pipeline's history and gates read.
 *
 * @param whole the run did all its work and the input shows all of it, so what it lacks is really gone
 * @param workMs the duration without start-up, which varies with the cluster's queue
 * @param rows read from files, tables and caches
 */
public record RunFigures(
        ApplicationReport application,
        Verdict verdict,
        boolean whole,
        @Nullable Long workMs,
        long rows,
        long bytes,
        List<TrackedFinding> findings) {

    public static RunFigures of(Report report, boolean whole) {
        Summary summary = report.summary();
        WallTime wall = summary.wallTime();
        // Only what comes from outside counts as the data: shuffles grow and shrink with the plan.
        List<StageReport.Totals> read = report.stages().stream()
                .filter(RunFigures::readsNoShuffle)
                .map(StageReport::totals)
                .toList();
        return new RunFigures(
                summary.application(),
                summary.verdict(),
                whole,
                wall == null ? null : wall.totalMs() - wall.startUpMs(),
                read.stream().mapToLong(StageReport.Totals::rows).sum(),
                read.stream().mapToLong(StageReport.Totals::bytes).sum(),
                FindingTracker.track(report));
    }

    private static boolean readsNoShuffle(StageReport stage) {
        StageReport.Quantiles shuffled = stage.metrics().get("shuffleReadRecords");
        return shuffled == null || shuffled.max() == null || shuffled.max() == 0;
    }

    public @Nullable Long durationMs() {
        return application.durationMs();
    }

    public double secondsLost() {
        return findings.stream().mapToDouble(TrackedFinding::loss).sum();
    }
}
