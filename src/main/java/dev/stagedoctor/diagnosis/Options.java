package dev.stagedoctor.diagnosis;

import java.util.List;

/**
 * What an operator may tune.
 *
 * @param criticalSeconds a finding is critical from this loss, if it is also {@code severeShare} of the run's time
 * @param warningSeconds a finding is a warning from this loss, or from {@code severeShare} of the run's time
 * @param placeholders values to try as hot keys, besides the usual ones
 */
public record Options(double criticalSeconds, double warningSeconds, double severeShare, List<String> placeholders) {
    public static final Options DEFAULTS = new Options(300, 30, 0.1, List.of());
}
