package dev.stagedoctor.diagnosis;

import dev.stagedoctor.diagnosis.application.Ranking;
import dev.stagedoctor.diagnosis.attribution.Span;
import dev.stagedoctor.diagnosis.cause.Draft;
import dev.stagedoctor.diagnosis.cause.Severities;
import dev.stagedoctor.diagnosis.cause.StageFacts;
import dev.stagedoctor.diagnosis.plan.StageNames;
import dev.stagedoctor.diagnosis.remedy.Circumstances;
import dev.stagedoctor.diagnosis.remedy.Remedies;
import dev.stagedoctor.diagnosis.result.Figure;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.diagnosis.tables.QuantileTable;
import dev.stagedoctor.diagnosis.tables.Tally;
import dev.stagedoctor.diagnosis.tables.TaskSampler;
import dev.stagedoctor.run.Run;
import dev.stagedoctor.run.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes up one stage attempt.
 *
 * @param stageCount the run's, which shares out the tasks that are kept for plots
 */
record StageReports(Run run, Severities severities, int stageCount) {
    private static final int MOST_PLOTTED = 1000;
    private static final int LEAST_PLOTTED = 48;
    private static final int PLOTTED_IN_RUN = 12_000;

    StageReport of(StageFacts facts, String fingerprint, List<Draft> drafts) {
        Stage stage = facts.stage();
        Circumstances circumstances =
                new Circumstances(run.application().sparkVersion(), stage.settings(), stage.streamingBatch() != null);
        List<Finding> findings = drafts.stream()
                .map(draft -> Remedies.prescribe(draft.finish(List.of(stage.id()), severities), circumstances))
                .sorted(Ranking.COSTLIEST_FIRST)
                .toList();
        List<StageReport.ExecutorReport> executors = Tally.byExecutor(stage);
        StageReport.Totals totals = Tally.sum(executors);
        String doubt = findings.isEmpty() ? Doubts.ofStage(facts) : null;
        Span span = facts.span();
        Long submittedMs =
                stage.submittedMs() != null ? stage.submittedMs() : span == null ? null : (Long) span.fromMs();
        Long endMs = stage.completedMs() != null ? stage.completedMs() : span == null ? null : (Long) span.toMs();
        int share = (findings.isEmpty() ? 1 : 10) * PLOTTED_IN_RUN / stageCount;
        int plotted = Math.max(LEAST_PLOTTED, Math.min(MOST_PLOTTED, share));
        return new StageReport(
                stage.id(),
                stage.attempt(),
                StageNames.name(facts.plan()),
                fingerprint,
                stage.status(),
                verdict(findings, doubt),
                doubt,
                submittedMs,
                submittedMs == null || endMs == null ? null : (Long) Math.max(0, endMs - submittedMs),
                stage.streamingBatch(),
                totals,
                QuantileTable.of(stage),
                findings,
                notes(facts, totals, findings),
                facts.plan().joins(),
                executors,
                changedSettings(stage),
                TaskSampler.of(stage.tasks(), span == null ? 0 : span.fromMs(), plotted));
    }

    static Verdict verdict(List<Finding> findings, @Nullable String doubt) {
        return !findings.isEmpty() ? findings.get(0).cause() : doubt == null ? Verdict.HEALTHY : Verdict.INCONCLUSIVE;
    }

    private static List<String> notes(StageFacts facts, StageReport.Totals totals, List<Finding> findings) {
        List<String> notes = new ArrayList<>(facts.plan().skewSplits());
        if (totals.failedTasks() > 0
                && findings.stream().noneMatch(finding -> finding.evidence().containsKey(Figure.FAILED_TASKS))) {
            notes.add(Units.count(totals.failedTasks(), "task attempt") + " failed.");
        }
        return notes;
    }

    private Map<String, String> changedSettings(Stage stage) {
        Map<String, String> changed = new TreeMap<>();
        if (!stage.settings().equals(run.settings())) {
            changed.putAll(stage.settings().values());
            changed.entrySet().removeAll(run.settings().values().entrySet());
        }
        return changed;
    }
}
