package dev.stagedoctor.diagnosis.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names of a finding's evidence. Values are whole milliseconds, bytes, rows, counts or percentages. */
public enum Figure {
    TASKS,
    /** Tasks that the cluster could run at once during the stage. */
    SLOTS,
    AFFECTED_TASKS,
    /** The partition of the worst task, which is the index in Spark's UI. */
    WORST_TASK,
    WORST_TASK_MS,
    WORST_TASK_BYTES,
    WORST_TASK_ROWS,
    WORST_TASK_OUTPUT_ROWS,
    WORST_TASK_SPILL_BYTES,
    MEDIAN_TASK_MS,
    MEDIAN_TASK_BYTES,
    MEDIAN_TASK_ROWS,
    TYPICAL_OUTPUT_ROWS,
    NON_EMPTY_TASKS,
    TOTAL_BYTES,
    TOTAL_ROWS,
    /** In memory, before compression. */
    SPILL_BYTES,
    /** The partition count that would remove the finding. */
    SUGGESTED_PARTITIONS,
    /** A slow executor's time as a percentage of what its input called for. */
    SLOWDOWN_PERCENT,
    GC_PERCENT,
    PEER_GC_PERCENT,
    FETCH_WAIT_PERCENT,
    OVERHEAD_PERCENT,
    FAILED_TASKS,
    LOST_EXECUTORS,
    OTHER_SLOW_STAGES,
    FILES,
    MEAN_FILE_BYTES,
    /** Directories of a partitioned table. */
    TABLE_PARTITIONS,
    SUGGESTED_FILES,
    IDLE_MS,
    LONGEST_GAP_MS,
    REPEATS,
    FIRST_MS,
    LAST_MS;

    private final String key = camelCase(name());

    private static String camelCase(String constant) {
        return Pattern.compile("_(.)")
                .matcher(constant.toLowerCase(Locale.ROOT))
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }

    @JsonValue
    public String key() {
        return key;
    }
}
