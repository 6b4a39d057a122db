package dev.stagedoctor.store;

import dev.stagedoctor.diagnosis.result.Report;
import org.jspecify.annotations.Nullable;

/** How a diagnosis ended: with a report, or with an error. */
public record Ending(
        @Nullable Report report,
        @Nullable String errorCode,
        @Nullable String errorDetail) {
    public static Ending succeeded(Report report) {
        return new Ending(report, null, null);
    }

    public static Ending failed(String code, String detail) {
        return new Ending(null, code, detail);
    }
}
