package dev.stagedoctor.ingest.eventlog;

import org.jspecify.annotations.Nullable;

/**
 * Whose log a file is, as far as its first events tell. Numbers that they do not give are negative.
 *
 * @param contextId the same in all files of one Databricks log
 * @param rolloverNumber the file's place in a Databricks log, from 0
 */
public record LogHead(
        @Nullable String applicationId,
        @Nullable String attemptId,
        long startMs,
        @Nullable String contextId,
        long rolloverNumber) {}
