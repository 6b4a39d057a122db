package dev.stagedoctor.run;

import java.util.Arrays;

/**
 * Growing lists of longs, each in as little memory as its values allow: none while all are equal, as most metrics are in
 * most stages, and four bytes each while all lie near the first. A column is no object, as a run can have a million.
 */
final class Columns {
    private static final int[] NO_OFFSETS = {};
    private static final long[] NO_VALUES = {};
    private final long[] firsts;
    private final int[][] offsets;
    private final long[][] values;

    Columns(int count) {
        firsts = new long[count];
        offsets = new int[count][];
        values = new long[count][];
        Arrays.fill(offsets, NO_OFFSETS);
        Arrays.fill(values, NO_VALUES);
    }

    /** Sets the row after the column's last. */
    void add(int column, int row, long value) {
        if (row == 0) {
            firsts[column] = value;
        }
        long offset = value - firsts[column];
        if (values[column].length > 0 || offset != (int) offset) {
            makeRoomInValues(column, row);
            values[column][row] = value;
        } else if (offset != 0 || offsets[column].length > 0) {
            if (row >= offsets[column].length) {
                offsets[column] = Arrays.copyOf(offsets[column], capacityFor(row));
            }
            offsets[column][row] = (int) offset;
        }
    }

    private void makeRoomInValues(int column, int row) {
        if (row >= values[column].length) {
            long[] larger = new long[capacityFor(row)];
            for (int earlier = 0; earlier < row; earlier++) {
                larger[earlier] = get(column, earlier);
            }
            values[column] = larger;
            offsets[column] = NO_OFFSETS;
        }
    }

    private static int capacityFor(int row) {
        return row + Math.max(3, row / 4);
    }

    long get(int column, int row) {
        int[] near = offsets[column];
        return near.length > 0
                ? firsts[column] + near[row]
                : values[column].length > 0 ? values[column][row] : firsts[column];
    }

    boolean isConstant(int column) {
        return offsets[column].length == 0 && values[column].length == 0;
    }
}
