package dev.stagedoctor.diagnosis;

import dev.stagedoctor.diagnosis.application.DriverBound;
import dev.stagedoctor.diagnosis.application.Ranking;
import dev.stagedoctor.diagnosis.application.Sizing;
import dev.stagedoctor.diagnosis.application.Timeline;
import dev.stagedoctor.diagnosis.application.Trends;
import dev.stagedoctor.diagnosis.attribution.Cluster;
import dev.stagedoctor.diagnosis.cause.Draft;
import dev.stagedoctor.diagnosis.cause.Severities;
import dev.stagedoctor.diagnosis.cause.SlowExecutor;
import dev.stagedoctor.diagnosis.cause.StageCauses;
import dev.stagedoctor.diagnosis.cause.StageFacts;
import dev.stagedoctor.diagnosis.failure.Failures;
import dev.stagedoctor.diagnosis.hotkey.HotKeys;
import dev.stagedoctor.diagnosis.plan.Plans;
import dev.stagedoctor.diagnosis.plan.StageNames;
import dev.stagedoctor.diagnosis.plan.StagePlan;
import dev.stagedoctor.diagnosis.remedy.Circumstances;
import dev.stagedoctor.diagnosis.remedy.Remedies;
import dev.stagedoctor.diagnosis.result.ApplicationReport;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.Headline;
import dev.stagedoctor.diagnosis.result.Report;
import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Summary;
import dev.stagedoctor.run.Application;
import dev.stagedoctor.run.Run;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a run into its report. */
public record Diagnoser(Options options) {
    /** Raised whenever the same input would be judged differently. */
    public static final int RULES_VERSION = 2;

    public Report diagnose(Run run) {
        Cluster cluster = new Cluster(run);
        Plans plans = new Plans(run);
        List<StagePlan> stagePlans =
                run.stages().parallelStream().map(plans::of).toList();
        List<String> fingerprints =
                stagePlans.parallelStream().map(StageNames::fingerprint).toList();
        Map<String, Integer> repeats =
                fingerprints.stream().collect(Collectors.toMap(shape -> shape, shape -> 1, Integer::sum));
        HotKeys hotKeys = new HotKeys(options.placeholders());
        List<StageFacts> facts = IntStream.range(0, stagePlans.size())
                .mapToObj(at -> new StageFacts(
                        run.stages().get(at),
                        stagePlans.get(at),
                        cluster,
                        hotKeys,
                        repeats.getOrDefault(fingerprints.get(at), 1)))
                .toList();

        Failures failures = new Failures(run, facts);
        List<List<Draft>> drafts = facts.parallelStream()
                .map(stage -> Stream.concat(
                                Stream.ofNullable(failures.of(stage.stage())), StageCauses.of(stage).stream())
                        .toList())
                .toList();
        SlowExecutor.corroborate(drafts.stream().flatMap(List::stream).toList());

        Severities severities = new Severities(options, runMs(run, facts) / 1000.0);
        StageReports writer = new StageReports(run, severities, facts.size());
        List<StageReport> stages = IntStream.range(0, facts.size())
                .parallel()
                .mapToObj(at -> writer.of(facts.get(at), fingerprints.get(at), drafts.get(at)))
                .toList();
        return new Report(summarise(run, cluster, facts, stages, failures, severities), stages);
    }

    private static long runMs(Run run, List<StageFacts> facts) {
        Long durationMs = durationMs(run.application());
        return durationMs != null
                ? durationMs
                : facts.stream().mapToLong(StageFacts::lengthMs).sum();
    }

    private static @Nullable Long durationMs(Application application) {
        return application.startMs() == null || application.endMs() == null
                ? null
                : Math.max(0, application.endMs() - application.startMs());
    }

    private static Summary summarise(
            Run run,
            Cluster cluster,
            List<StageFacts> facts,
            List<StageReport> stages,
            Failures failures,
            Severities severities) {
        Application application = run.application();
        Timeline timeline = new Timeline(run, cluster);
        Trends trends = new Trends(stages, severities);
        Circumstances circumstances = new Circumstances(
                application.sparkVersion(),
                run.settings(),
                stages.stream().anyMatch(stage -> stage.streamingBatch() != null));
        Stream<Finding> stageless = Stream.concat(failures.ofJobs().stream(), DriverBound.find(run, timeline).stream())
                .map(draft -> draft.finish(List.of(), severities));
        List<Finding> findings = Ranking.merge(
                stages,
                Stream.concat(stageless, trends.findings().stream())
                        .map(finding -> Remedies.prescribe(finding, circumstances))
                        .toList(),
                severities);
        String doubt = findings.isEmpty() ? Doubts.ofRun(run, stages) : null;
        String headline = !findings.isEmpty()
                ? Headline.of(findings)
                : doubt != null
                        ? "The input cannot tell whether the run is healthy."
                        : "Healthy: no stage lost time to a known cause.";
        ApplicationReport.Result outcome = failures.anyJobFailed()
                ? ApplicationReport.Result.FAILED
                : application.complete() ? ApplicationReport.Result.SUCCEEDED : ApplicationReport.Result.UNKNOWN;
        ApplicationReport described = new ApplicationReport(
                application.id(),
                application.attemptId(),
                application.name(),
                application.sparkVersion(),
                application.complete(),
                outcome,
                application.startMs(),
                durationMs(application),
                stages.stream().mapToLong(stage -> stage.totals().tasks()).sum());
        return new Summary(
                described,
                StageReports.verdict(findings, doubt),
                headline,
                findings,
                doubt,
                run.warnings(),
                timeline.wallTime(),
                Sizing.of(run, cluster, facts, timeline.wallTime(), findings),
                trends.trends(),
                run.settings().values(),
                stages.size(),
                RULES_VERSION);
    }
}
