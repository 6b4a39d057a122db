package dev.stagedoctor.diagnosis.tables;

import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.run.Digest;
import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Outcome;
import dev.stagedoctor.run.Stage;
import dev.stagedoctor.run.Tasks;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sums a stage's task attempts, in all and for each executor. */
public final class Tally {
    private int tasks;
    private int failedTasks;
    private long runTimeMs;
    private long gcTimeMs;
    private long bytes;
    private long rows;
    private long spillBytes;

    private Tally() {}

    public static List<StageReport.ExecutorReport> byExecutor(Stage stage) {
        Tasks tasks = stage.tasks();
        Digest digest = stage.digest();
        if (tasks.size() == 0 && digest != null) {
            return digest.executors().stream()
                    .map(each -> new StageReport.ExecutorReport(
                            each.id(),
                            "",
                            new StageReport.Totals(
                                    each.succeededTasks() + each.failedTasks(),
                                    each.failedTasks(),
                                    each.taskTimeMs(),
                                    0,
                                    each.bytesRead(),
                                    each.rowsRead(),
                                    0)))
                    .toList();
        }
        Tally[] tallies =
                Stream.generate(Tally::new).limit(tasks.placements().size()).toArray(Tally[]::new);
        for (int row = 0; row < tasks.size(); row++) {
            tallies[tasks.placement(row)].add(tasks, row);
        }
        return IntStream.range(0, tallies.length)
                .mapToObj(at -> new StageReport.ExecutorReport(
                        tasks.placements().get(at).executor(),
                        tasks.placements().get(at).host(),
                        tallies[at].totals()))
                .sorted(Comparator.comparing(StageReport.ExecutorReport::id, Units.ID_ORDER))
                .toList();
    }

    public static StageReport.Totals sum(List<StageReport.ExecutorReport> executors) {
        return executors.stream()
                .map(StageReport.ExecutorReport::totals)
                .reduce(
                        new Tally().totals(),
                        (sum, each) -> new StageReport.Totals(
                                sum.tasks() + each.tasks(),
                                sum.failedTasks() + each.failedTasks(),
                                sum.runTimeMs() + each.runTimeMs(),
                                sum.gcTimeMs() + each.gcTimeMs(),
                                sum.bytes() + each.bytes(),
                                sum.rows() + each.rows(),
                                sum.spillBytes() + each.spillBytes()));
    }

    private void add(Tasks all, int row) {
        tasks++;
        failedTasks += all.outcome(row).isFailure() ? 1 : 0;
        runTimeMs += all.known(Metric.RUN_TIME, row);
        gcTimeMs += all.known(Metric.GC_TIME, row);
        spillBytes += all.known(Metric.MEMORY_SPILL_BYTES, row);
        if (all.outcome(row) == Outcome.SUCCESS) {
            bytes += all.bytesRead(row);
            rows += all.rowsRead(row);
        }
    }

    private StageReport.Totals totals() {
        return new StageReport.Totals(tasks, failedTasks, runTimeMs, gcTimeMs, bytes, rows, spillBytes);
    }
}
