package dev.stagedoctor.diagnosis.result;

/** How much a finding matters, least first. */
public enum Severity {
    INFO,
    WARNING,
    CRITICAL
}
