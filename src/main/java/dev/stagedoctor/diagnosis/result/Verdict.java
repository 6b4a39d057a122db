package dev.stagedoctor.diagnosis.result;

/** A cause of lost time, or one of the two verdicts that say none was found. */
public enum Verdict {
    DATA_SKEW("Data skew"),
    ROW_EXPLOSION("Row explosion"),
    COMPUTE_SKEW("Compute skew"),
    SLOW_EXECUTOR("Slow executor"),
    TOO_FEW_PARTITIONS("Too few partitions"),
    TOO_MANY_PARTITIONS("Too many partitions"),
    SMALL_FILES("Small files"),
    MISSED_BROADCAST("Missed broadcast"),
    MEMORY_PRESSURE("Memory pressure"),
    FETCH_WAIT("Shuffle fetch wait"),
    DRIVER_BOUND("Driver working alone"),
    WAITING_FOR_EXECUTORS("Waiting for executors"),
    SLOWING_BATCHES("Batches slowing down"),
    OUT_OF_MEMORY("Out of memory"),
    EXECUTOR_LOST("Executor lost"),
    TASK_FAILURE("Failing tasks"),
    JOB_FAILURE("Failed job"),
    HEALTHY("Healthy"),
    INCONCLUSIVE("Inconclusive");

    private final String label;

    Verdict(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
