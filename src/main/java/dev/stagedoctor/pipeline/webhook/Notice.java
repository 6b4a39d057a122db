package dev.stagedoctor.pipeline.webhook;

import dev.stagedoctor.pipeline.Gate;
import dev.stagedoctor.pipeline.GateText;
import dev.stagedoctor.store.DiagnosisEntity;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a webhook gets. A gate is made before anyone can confirm a hot key, so it holds none.
 *
 * @param text all of it in words, in the field that chat services show
 */
record Notice(
        String text,
        String team,
        String pipeline,
        @Nullable String runId,
        Map<String, String> labels,
        UUID diagnosisId,
        @Nullable String url,
        Gate gate) {

    static Notice of(DiagnosisEntity diagnosis, Gate gate, Optional<URI> publicUrl) {
        String pipeline = Objects.requireNonNull(diagnosis.pipeline);
        String url = publicUrl
                .map(base -> base.toString().replaceFirst("/$", "") + "/diagnoses/" + diagnosis.id)
                .orElse(null);
        String words =
                pipeline + (diagnosis.runId == null ? "" : ", run " + diagnosis.runId) + "\n" + GateText.render(gate);
        String text = escaped(words) + Objects.requireNonNullElse(url, "Diagnosis " + diagnosis.id);
        return new Notice(text, diagnosis.team, pipeline, diagnosis.runId, diagnosis.labels, diagnosis.id, url, gate);
    }

    /** In Slack, angle brackets make mentions and links. */
    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
