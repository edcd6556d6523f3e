package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.CodeReader;
import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import java.util.Arrays;

/// The rows of a morsel that have passed every test so far. While they are many they are a bitmap, which vector loops
/// narrow without a branch; once they are few they are a list, so that no other row is read.
final class Selection {
    /// Codes are tested this many at a time, so that they stay in the first-level cache.
    private static final int CHUNK_ROWS = Segments.MAX_ROWS / Long.SIZE;
    /// A range test reads every code while a row is left for each so many bytes of codes. Streaming four cache lines is
    /// quicker than waiting for one.
    private static final int BYTES_WORTH_STREAMING = 256;
    private static final int SPARSE_FOR_SETS = 4;

    private final long[] bitmap;
    private final long[] candidates;
    private final long[] inRun;
    private final int[] codes = new int[CHUNK_ROWS];
    private final int[] scratch = new int[CHUNK_ROWS];
    private int[] rows = new int[0];
    private int first;
    private int size;
    private int count;
    private boolean listed;

    Selection(int maxRows) {
        bitmap = Bitmaps.ofRows(maxRows);
        candidates = new long[bitmap.length];
        inRun = new long[bitmap.length];
    }

    /// Selects every row from `from`, a multiple of 64, up to `to`.
    void reset(int from, int to) {
        first = from;
        size = to - from;
        count = size;
        listed = false;
        Arrays.fill(bitmap, 0, words(), -1L);
        bitmap[words() - 1] >>>= -size;
    }

    /// Leaves out the rows whose bits are set. It must come before any test.
    void drop(long[] dropped) {
        int skipped = first / Long.SIZE;
        for (int word = 0; word < Math.min(words(), dropped.length - skipped); word++) {
            bitmap[word] &= ~dropped[skipped + word];
        }
        recount();
    }

    int count() {
        return count;
    }

    /// The selected rows from the `from`th up to the `to`th.
    int[] rows(int from, int to) {
        list();
        return Arrays.copyOfRange(rows, from, to);
    }

    void apply(RowTest test, Blocks blocks) {
        switch (test) {
            case RowTest.Known(boolean passes) -> {
                // An empty list, since the bitmap still has its bits.
                listed |= !passes;
                count = passes ? count : 0;
            }
            case RowTest.CodeRange range
            when isWorthStreaming(range.codes()) -> {
                range.codes().keepRange(range.low(), range.high(), first, bitmap, words());
                recount();
            }
            case RowTest.CodeRange range -> keepListed(range);
            case RowTest.CodeSet set when !set.runs().isEmpty() && isWorthStreaming(set.codes()) -> keepRuns(set);
            case RowTest.CodeSet set
            when isDenserThan(SPARSE_FOR_SETS) -> keepInBitmap(set.codes(), set.offset(), set.members());
            case RowTest.CodeSet set -> keepListed(set.codes(), set.offset(), set.members());
            case RowTest.CodeCombinations(CodeReader slots, BitFilter members)
            when isDenserThan(SPARSE_FOR_SETS) -> keepInBitmap(slots, 0, members);
            case RowTest.CodeCombinations(CodeReader slots, BitFilter members) -> keepListed(slots, 0, members);
            case RowTest.Indexed indexed
            when isDenserThan(BYTES_WORTH_STREAMING / indexed.cost()) -> keepIndexed(indexed);
            case RowTest.Indexed indexed -> apply(indexed.otherwise(), blocks);
            case RowTest.RowByRow rowByRow -> keepListed(rowByRow, blocks);
        }
    }

    private boolean isWorthStreaming(Codes source) {
        return isDenserThan((double) BYTES_WORTH_STREAMING / source.bytesPerCode());
    }

    private boolean isDenserThan(double oneRowIn) {
        return !listed && count > size / oneRowIn;
    }

    private void keepRuns(RowTest.CodeSet set) {
        int words = words();
        System.arraycopy(bitmap, 0, candidates, 0, words);
        Arrays.fill(bitmap, 0);
        for (RowTest.CodeRun run : set.runs()) {
            System.arraycopy(candidates, 0, inRun, 0, words);
            set.codes().keepRange(run.low(), run.high(), first, inRun, words);
            for (int word = 0; word < words; word++) {
                bitmap[word] |= inRun[word];
            }
        }
        recount();
    }

    /// Only a segment has an index, and it is one morsel.
    private void keepIndexed(RowTest.Indexed test) {
        Arrays.fill(inRun, 0);
        for (RowTest.CodeRun run : test.runs()) {
            test.index().mark(run.low(), run.high(), inRun);
        }
        long flip = test.keeps() ? 0 : -1;
        int words = words();
        for (int word = 0; word < words; word++) {
            bitmap[word] &= inRun[word] ^ flip;
        }
        recount();
    }

    private void keepInBitmap(CodeReader source, int offset, BitFilter members) {
        int padded = words() * Long.SIZE;
        for (int from = 0; from < padded; from += CHUNK_ROWS) {
            int chunk = Math.min(CHUNK_ROWS, padded - from);
            source.copy(first + from, chunk, codes);
            members.keepMembers(codes, chunk, offset, bitmap, from / Long.SIZE, scratch);
        }
        recount();
    }

    private void keepListed(RowTest.CodeRange range) {
        int low = range.low();
        int high = range.high();
        int kept = 0;
        for (int from = 0; from < count; from += CHUNK_ROWS) {
            int chunk = gather(range.codes(), from);
            for (int i = 0; i < chunk; i++) {
                rows[kept] = scratch[i];
                kept += ~((codes[i] - low) | (high - codes[i])) >>> 31;
            }
        }
        count = kept;
    }

    private void keepListed(CodeReader source, int offset, BitFilter members) {
        int kept = 0;
        for (int from = 0; from < count; from += CHUNK_ROWS) {
            int chunk = gather(source, from);
            for (int i = 0; i < chunk; i++) {
                rows[kept] = scratch[i];
                kept += members.count(codes[i] + offset);
            }
        }
        count = kept;
    }

    private void keepListed(RowTest.RowByRow test, Blocks blocks) {
        int kept = 0;
        for (int from = 0; from < count; from += Batch.TARGET_ROWS) {
            int[] chunk = rows(from, Math.min(count, from + Batch.TARGET_ROWS));
            for (int passed : test.trueRows().apply(blocks.select(test.columns(), chunk, chunk.length))) {
                rows[kept++] = chunk[passed];
            }
        }
        count = kept;
    }

    /// Puts a chunk of the listed rows in `scratch`, and their codes in `codes`. A loop that only loads lets the
    /// processor wait for many cache misses at once.
    private int gather(CodeReader source, int from) {
        list();
        int chunk = Math.min(CHUNK_ROWS, count - from);
        System.arraycopy(rows, from, scratch, 0, chunk);
        source.gather(scratch, chunk, codes);
        return chunk;
    }

    private void list() {
        if (!listed) {
            if (rows.length < count + Bitmaps.SPARE_ROWS) {
                rows = new int[Math.min(2 * count, size) + Bitmaps.SPARE_ROWS];
            }
            Bitmaps.listRows(bitmap, words(), first, rows);
            listed = true;
        }
    }

    private void recount() {
        count = Bitmaps.count(bitmap, words());
    }

    private int words() {
        return Math.ceilDiv(size, Long.SIZE);
    }
}
