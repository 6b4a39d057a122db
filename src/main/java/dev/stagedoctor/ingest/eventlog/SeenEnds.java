package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.Footprint;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Tells the first end of a task from a copy of its line, which a tool that ships logs may deliver twice. */
final class SeenEnds {
    private static final int TASKS_IN_PAGE = 256;

    private final Footprint footprint;
    private final Map<Long, BitSet> pages = new HashMap<>(2);

    SeenEnds(Footprint footprint) {
        this.footprint = footprint;
    }

    /** A success and a failure are no copies of each other, so they count apart. */
    boolean isNew(long taskId, boolean succeeded) {
        BitSet page = pages.get(taskId / TASKS_IN_PAGE);
        if (page == null) {
            page = new BitSet();
            pages.put(taskId / TASKS_IN_PAGE, page);
            footprint.addObjects(3);
        }
        int bit = (int) (taskId % TASKS_IN_PAGE) * 2 + (succeeded ? 1 : 0);
        boolean isNew = !page.get(bit);
        page.set(bit);
        return isNew;
    }
}
