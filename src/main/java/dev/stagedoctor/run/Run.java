package dev.stagedoctor.run;

import java.util.List;
import java.util.Map;

/**
 * What happened in one Spark application attempt. What the input lacks is absent here, never zero.
 *
 * <p>A run lives in memory only: its plans and failure messages hold users' literals, which must not reach a report.
 *
 * @param executors empty where the input does not describe the cluster
 * @param stages every attempt that ran, by stage id and then attempt
 * @param queries SQL executions by id
 */
public record Run(
        Application application,
        Settings settings,
        List<Executor> executors,
        List<Job> jobs,
        List<Stage> stages,
        Map<Long, Query> queries,
        List<Warning> warnings) {}
