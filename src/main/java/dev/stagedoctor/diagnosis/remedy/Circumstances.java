package dev.stagedoctor.diagnosis.remedy;

import dev.stagedoctor.run.Settings;
import org.jspecify.annotations.Nullable;

/** What decides whether a remedy is possible, and whether it is already in place. */
public record Circumstances(@Nullable String sparkVersion, Settings settings) {}
