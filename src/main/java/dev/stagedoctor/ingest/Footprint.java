package dev.stagedoctor.ingest;

import dev.stagedoctor.run.Tasks;
import org.jspecify.annotations.Nullable;

/** Counts what a run holds, against the limits and the memory budget. Sizes are generous estimates. */
public final class Footprint {
    private static final int TASK_BYTES = 112;

    /** Its columns and accumulators while it is read, and its report afterwards. */
    private static final int STAGE_BYTES = 6000;

    private static final int OBJECT_BYTES = 64;
    private static final int LEASE_STEP = 256 << 10;

    private final Limits limits;
    private final MemoryBudget.Lease lease;
    private long tasks;
    private int stages;
    private long unleased;

    public Footprint(Limits limits, MemoryBudget.Lease lease) {
        this.limits = limits;
        this.lease = lease;
    }

    /** Adds the row to its stage's tasks, and gives its number there. */
    public int addTask(Tasks into, Tasks.Row row) {
        limits.checkTasks(++tasks);
        int placements = into.placements().size();
        int number = into.add(row);
        addBytes(TASK_BYTES);
        addText(row.failure);
        if (into.placements().size() > placements) {
            addText(row.placement.executor());
            addText(row.placement.host());
        }
        return number;
    }

    public void addStage() {
        limits.checkStages(++stages);
        addBytes(STAGE_BYTES);
    }

    public void addText(@Nullable String text) {
        if (text != null) {
            addBytes(OBJECT_BYTES + text.length());
        }
    }

    /** Counts small objects, such as the entries of a map. */
    public void addObjects(int count) {
        addBytes((long) count * OBJECT_BYTES);
    }

    public void addBytes(long change) {
        unleased += change;
        if (Math.abs(unleased) >= LEASE_STEP) {
            lease.add(unleased);
            unleased = 0;
        }
    }
}
