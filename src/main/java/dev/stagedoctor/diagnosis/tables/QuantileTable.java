package dev.stagedoctor.diagnosis.tables;

import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.stats.Stats;
import dev.stagedoctor.run.Digest;
import dev.stagedoctor.run.Metric;
import dev.stagedoctor.run.Stage;
import dev.stagedoctor.run.Tasks;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The summary table of Spark's stage page, by Spark's own rules. */
public final class QuantileTable {
    private static final double[] POINTS = {0, 0.25, 0.5, 0.75, 1};
    private static final List<Map.Entry<String, Metric>> ROWS = List.of(
            Map.entry("executorRunTime", Metric.RUN_TIME),
            Map.entry("jvmGcTime", Metric.GC_TIME),
            Map.entry("inputBytes", Metric.INPUT_BYTES),
            Map.entry("inputRecords", Metric.INPUT_ROWS),
            Map.entry("shuffleReadBytes", Metric.SHUFFLE_READ_BYTES),
            Map.entry("shuffleReadRecords", Metric.SHUFFLE_READ_ROWS),
            Map.entry("shuffleWriteBytes", Metric.SHUFFLE_WRITE_BYTES),
            Map.entry("memoryBytesSpilled", Metric.MEMORY_SPILL_BYTES),
            Map.entry("diskBytesSpilled", Metric.DISK_SPILL_BYTES));

    /** Most rows of most stages. */
    private static final StageReport.Quantiles ZEROS = quantiles(point -> 0L);

    private QuantileTable() {}

    /** Spark's summary covers all tasks, so it wins over a list that may hold only some. */
    public static Map<String, StageReport.Quantiles> of(Stage stage) {
        Tasks tasks = stage.tasks();
        int[] successes = tasks.successes().toArray();
        Digest digest = stage.digest();
        boolean listsAll = stage.plannedTasks() != null && successes.length >= stage.plannedTasks();
        Map<String, StageReport.Quantiles> table = new LinkedHashMap<>();
        for (Map.Entry<String, Metric> row : ROWS) {
            Metric metric = row.getValue();
            StageReport.Quantiles quantiles = !listsAll && digest != null && digest.highest(metric) != null
                    ? quantiles(point -> digest.at(metric, POINTS[point]))
                    : measured(tasks, successes, metric);
            if (quantiles != null) {
                table.put(row.getKey(), quantiles);
            }
        }
        return table;
    }

    private static StageReport.@Nullable Quantiles measured(Tasks tasks, int[] successes, Metric metric) {
        if (successes.length > 0 && tasks.isConstant(metric)) {
            long value = tasks.get(metric, successes[0]);
            return value < 0 ? null : value == 0 ? ZEROS : quantiles(point -> value);
        }
        double[] values = new double[successes.length];
        int count = 0;
        for (int row : successes) {
            long value = tasks.get(metric, row);
            if (value >= 0) {
                values[count++] = (double) value;
            }
        }
        if (count == 0) {
            return null;
        }
        double[] points = Stats.fiveNumbers(count == values.length ? values : Arrays.copyOf(values, count));
        return quantiles(point -> (long) points[point]);
    }

    private static StageReport.Quantiles quantiles(IntFunction<@Nullable Long> point) {
        return new StageReport.Quantiles(
                point.apply(0), point.apply(1), point.apply(2), point.apply(3), point.apply(4));
    }
}
