package dev.stagedoctor.run;

import java.util.Arrays;

/**
 * A growing list of longs, in as little memory as its values allow: none while all are equal, as most metrics are in
 * most stages, and four bytes each while all lie near the first.
 */
final class Column {
    private static final int[] NO_OFFSETS = {};
    private static final long[] NO_VALUES = {};

    private long first;
    private int[] offsets = NO_OFFSETS;
    private long[] values = NO_VALUES;

    /** Sets the row after the last. */
    void add(int row, long value) {
        if (row == 0) {
            first = value;
        }
        long offset = value - first;
        if (values.length > 0 || offset != (int) offset) {
            makeRoomInValues(row);
            values[row] = value;
        } else if (offset != 0 || offsets.length > 0) {
            if (row >= offsets.length) {
                offsets = Arrays.copyOf(offsets, capacityFor(row));
            }
            offsets[row] = (int) offset;
        }
    }

    private void makeRoomInValues(int row) {
        if (row >= values.length) {
            long[] larger = new long[capacityFor(row)];
            for (int earlier = 0; earlier < row; earlier++) {
                larger[earlier] = get(earlier);
            }
            values = larger;
            offsets = NO_OFFSETS;
        }
    }

    private static int capacityFor(int row) {
        return row + Math.max(4, row / 4);
    }

    long get(int row) {
        return offsets.length > 0 ? first + offsets[row] : values.length > 0 ? values[row] : first;
    }

    boolean isConstant() {
        return offsets.length == 0 && values.length == 0;
    }
}
