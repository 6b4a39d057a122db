package dev.stagedoctor.web;

import dev.stagedoctor.pipeline.history.PipelineTrend;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stage shape's time across a pipeline's runs.
 *
 * @param path an SVG path in a box of 100 by 20, with a column for each run that had the shape
 * @param firstMs in the first run that had it, other than the latest
 */
public record Sparkline(
        String name,
        String path,
        @Nullable Long firstMs,
        @Nullable Long latestMs,
        @Nullable Long latestRows) {
    static Sparkline of(PipelineTrend.StageTrend stage) {
        List<@Nullable Long> times = stage.durationMs();
        double most = Math.max(
                1,
                times.stream()
                        .filter(Objects::nonNull)
                        .mapToDouble(Long::doubleValue)
                        .max()
                        .orElse(1));
        double step = 100.0 / Math.max(times.size(), 10);
        StringBuilder path = new StringBuilder();
        for (int run = 0; run < times.size(); run++) {
            Long time = times.get(run);
            if (time != null) {
                path.append(String.format(
                        Locale.ROOT, "M%.1f 20v-%.1fh%.1fV20z", run * step, 1 + 19 * time / most, step * 0.8));
            }
        }
        int latest = times.size() - 1;
        Long earliest = times.stream()
                .limit(latest)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new Sparkline(
                stage.name(),
                path.toString(),
                earliest,
                times.get(latest),
                stage.rows().get(latest));
    }
}
