package dev.stagedoctor.diagnosis.cause;

import dev.stagedoctor.diagnosis.Options;
import dev.stagedoctor.diagnosis.result.Severity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Grades a loss against the run that suffered it.
 *
 * @param runSeconds the run's wall time; for stage JSON, that of its stages
 */
public record Severities(Options options, double runSeconds) {
    public Severity of(boolean failedRun, @Nullable Double secondsLost) {
        double lost = Objects.requireNonNullElse(secondsLost, 0.0);
        boolean bigShare = lost > 0 && lost >= options.severeShare() * runSeconds;
        if (failedRun || (bigShare && lost >= options.criticalSeconds())) {
            return Severity.CRITICAL;
        }
        return bigShare || lost >= options.warningSeconds() ? Severity.WARNING : Severity.INFO;
    }
}
