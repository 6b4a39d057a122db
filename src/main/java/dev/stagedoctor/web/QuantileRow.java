package dev.stagedoctor.web;

import dev.stagedoctor.diagnosis.result.StageReport;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the summary table, under the name that Spark's UI gives it.
 *
 * @param points min, 25th percentile, median, 75th percentile and max
 * @param spread max as a multiple of the median
 */
public record QuantileRow(String label, List<String> points, String spread, boolean allZero) {
    private static final Map<String, String> LABELS = Map.of(
            "executorRunTime", "Duration",
            "jvmGcTime", "GC time",
            "inputBytes", "Input size",
            "inputRecords", "Input records",
            "shuffleReadBytes", "Shuffle read size",
            "shuffleReadRecords", "Shuffle read records",
            "shuffleWriteBytes", "Shuffle write size",
            "memoryBytesSpilled", "Spill (memory)",
            "diskBytesSpilled", "Spill (disk)");

    static List<QuantileRow> of(Map<String, StageReport.Quantiles> metrics) {
        return metrics.entrySet().stream()
                .map(metric -> of(metric.getKey(), metric.getValue()))
                .toList();
    }

    private static QuantileRow of(String metric, StageReport.Quantiles quantiles) {
        Function<@Nullable Long, String> words =
                metric.endsWith("Time") ? Say::time : metric.endsWith("Records") ? Say::number : Say::bytes;
        Long median = quantiles.median();
        Long max = quantiles.max();
        return new QuantileRow(
                LABELS.getOrDefault(metric, metric),
                Stream.of(quantiles.min(), quantiles.p25(), median, quantiles.p75(), max)
                        .map(words)
                        .toList(),
                median == null || max == null || median == 0
                        ? Say.number(null)
                        : Say.number((double) max / median) + "×",
                max != null && max == 0);
    }
}
