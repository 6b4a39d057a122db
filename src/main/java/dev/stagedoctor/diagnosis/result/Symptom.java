package dev.stagedoctor.diagnosis.result;

/** The form that a cause takes, where its forms need different remedies. */
public enum Symptom {
    /** Skew or out of memory: a few shuffle partitions hold far more than the rest. */
    HOT_PARTITION,
    /** Skew: the key has too few distinct values, so most partitions are empty. */
    FEW_KEYS,
    /** Skew: one input split or cached partition is far bigger than the rest. */
    BIG_INPUT,
    /** Too few partitions or memory pressure: tasks spill together. */
    SPILL,
    /** Too few partitions: fewer tasks than slots. */
    IDLE_SLOTS,
    /** Too few partitions: the operator itself demands one partition, as a window with no PARTITION BY does. */
    SINGLE_PARTITION,
    /** Slow executor or memory pressure: the time goes to garbage collection. */
    GARBAGE_COLLECTION,
    /** Slow executor: all of a host's several executors are slow. */
    SLOW_HOST,
    /** Out of memory: the JVM heap ran out, in many partitions. */
    HEAP,
    /** Out of memory: the cluster manager killed the container, in many partitions. */
    CONTAINER,
    /** Out of memory or failed job: results or a broadcast were too big for the driver. */
    DRIVER_MEMORY,
    /** Failing tasks: a disk filled up. */
    DISK_FULL,
    /** Failing tasks or a failed job: shuffle data could not be fetched, and no executor was lost. */
    FETCH_FAILURE,
    /** Slowing batches: their input grows with their time. */
    GROWING_INPUT
}
