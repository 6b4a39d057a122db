package dev.stagedoctor.run;

/** How one attempt at a task ended. */
public enum Outcome {
    SUCCESS,
    /** The task's code threw. */
    EXCEPTION,
    FETCH_FAILED,
    /** Its executor died, and Spark blames the application. */
    EXECUTOR_CRASHED,
    /** Its executor was taken away, as by preemption. */
    EXECUTOR_REMOVED,
    /** Killed because its speculative twin won. */
    OUTRUN,
    /** Killed for any other reason, or denied its commit. */
    KILLED;

    public boolean isFailure() {
        return this != SUCCESS && this != OUTRUN && this != KILLED;
    }
}
