package dev.mart.engine.segment;

/// A segment's rows in order of their codes. Those with the code `least + i` begin at `starts[i]`.
record RowLists(int least, int[] starts, char[] rows) implements RowIndex {
    /// Setting a row's bit takes about as long as streaming this many bytes.
    private static final int COST_OF_ROW = 12;

    static RowLists of(Codes codes, int size, int least, int count) {
        int[] rowCodes = new int[size];
        codes.copy(0, size, rowCodes);
        int[] starts = new int[count + 1];
        for (int code : rowCodes) {
            starts[code - least + 1]++;
        }
        for (int i = 0; i < count; i++) {
            starts[i + 1] += starts[i];
        }
        int[] next = starts.clone();
        char[] rows = new char[size];
        for (int row = 0; row < size; row++) {
            rows[next[rowCodes[row] - least]++] = (char) row;
        }
        return new RowLists(least, starts, rows);
    }

    @Override
    public void mark(int low, int high, long[] bitmap) {
        int end = start(high + 1);
        for (int i = start(low); i < end; i++) {
            int row = rows[i];
            bitmap[row >>> 6] |= 1L << row;
        }
    }

    @Override
    public int cost(int low, int high) {
        return COST_OF_ROW * (start(high + 1) - start(low));
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * starts.length + (long) Character.BYTES * rows.length;
    }

    private int start(int code) {
        return starts[Math.clamp(code - least, 0, starts.length - 1)];
    }
}
