package dev.stagedoctor.diagnosis.result;

/** What a stage's input was partitioned for, or else what the stage does. */
public enum Operator {
    JOIN,
    AGGREGATE,
    WINDOW,
    SORT,
    REPARTITION,
    SCAN,
    WRITE,
    UNKNOWN
}
