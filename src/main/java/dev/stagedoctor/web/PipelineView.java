package dev.stagedoctor.web;

import dev.stagedoctor.pipeline.Acceptance;
import dev.stagedoctor.pipeline.compare.Comparison;
import dev.stagedoctor.pipeline.history.PipelineRun;
import dev.stagedoctor.pipeline.history.PipelineTrend;
import dev.stagedoctor.pipeline.policy.EffectivePolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline page shows.
 *
 * @param changes the latest run against those before it; absent where its diagnosis failed
 */
public record PipelineView(
        String name,
        PipelineTrend trend,
        PipelineRun latest,
        @Nullable Comparison changes,
        EffectivePolicy policy,
        List<Acceptance> accepted) {
    private static final int SENTENCES = 4;

    public List<String> mainChanges() {
        return changes == null
                ? List.of()
                : changes.summary().stream().limit(SENTENCES).toList();
    }

    public List<Sparkline> stages() {
        return trend.stages().stream().map(Sparkline::of).toList();
    }
}
