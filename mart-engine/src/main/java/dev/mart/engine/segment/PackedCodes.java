package dev.mart.engine.segment;

/// Codes as they are stored. They are slower to read than an array, but cost nothing to make and take less room, so
/// they suit a block that may be read only once.
record PackedCodes(PackedList list, int maxCode) implements Codes {
    private static final int CHUNK_ROWS = 1024;

    /// Unpacking a code takes about as long as streaming this many bytes.
    private static final int BYTES_AS_SLOW_AS_A_CODE = 16;

    @Override
    public int bytesPerCode() {
        return BYTES_AS_SLOW_AS_A_CODE;
    }

    @Override
    public void copy(int first, int count, int[] into) {
        list.copy(first, count, into);
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        list.gather(rows, count, into);
    }

    @Override
    public void widen(int first, long base, long[] into) {
        int[] codes = new int[into.length];
        list.copy(first, codes.length, codes);
        new IntCodes(codes).widen(0, base, into);
    }

    @Override
    public void keepRange(int low, int high, int first, long[] bitmap, int words) {
        IntCodes chunk = new IntCodes(new int[CHUNK_ROWS]);
        long[] kept = new long[CHUNK_ROWS / Long.SIZE];
        for (int word = 0; word < words; word += kept.length) {
            int count = Math.min(kept.length, words - word);
            list.copy(first + word * Long.SIZE, count * Long.SIZE, chunk.codes());
            System.arraycopy(bitmap, word, kept, 0, count);
            chunk.keepRange(low, high, 0, kept, count);
            System.arraycopy(kept, 0, bitmap, word, count);
        }
    }

    @Override
    public Codes unpacked() {
        return Codes.of(list, list.size(), maxCode);
    }

    @Override
    public long retainedBytes() {
        return list.retainedBytes();
    }
}
