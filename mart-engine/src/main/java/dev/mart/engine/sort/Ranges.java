package dev.mart.engine.sort;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/// Divides the values of a [Word] into ranges of about as many rows each, going by a sample.
///
/// The sampled span is cut into equal cells, and a table gives each cell's range, so placing a row takes no search.
/// A crowded cell is a range by itself. Rows that differ in the word never all get the same range.
final class Ranges {
    private static final int CELL_BITS = 14;
    private static final int SAMPLES_PER_RANGE = 32;

    private final Word word;
    private final long least;
    private final long greatest;
    private final int shift;
    private final int[] rangeOfCell;

    /// The first and last range are kept for NULLs.
    private final int count;

    Ranges(Word word, List<Batch> batches, int wanted) {
        checkArgument(wanted >= 2);
        this.word = word;
        long[] sample = sample(word, batches, wanted * SAMPLES_PER_RANGE);
        // One more at each end, which sets apart the rows that differ from a sample of one value.
        least = LongMath.saturatedSubtract(Arrays.stream(sample).min().orElse(0), 1);
        greatest = LongMath.saturatedAdd(Arrays.stream(sample).max().orElse(0), 1);
        shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - CELL_BITS);
        int[] sampled = new int[cellOf(greatest) + 1];
        for (long value : sample) {
            sampled[cellOf(value)]++;
        }
        rangeOfCell = new int[sampled.length];
        int range = 1;
        for (int cell = 0, filled = 0; cell < sampled.length; cell++) {
            filled += sampled[cell];
            if (filled > sample.length / wanted) {
                range++;
                filled = sampled[cell];
            }
            rangeOfCell[cell] = range;
        }
        count = range + 2;
    }

    int count() {
        return count;
    }

    /// The batch's rows in each range.
    int[][] divide(Batch batch) {
        FlatVector column = word.column(batch);
        long[] words = word.of(column);
        int[] ranges = new int[words.length];
        for (int row = 0; row < words.length; row++) {
            ranges[row] = rangeOfCell[cellOf(words[row])];
        }
        boolean[] nulls = column.nulls();
        int rangeOfNull = word.key().nullsFirst() ? 0 : count - 1;
        for (int row = 0; nulls != null && row < nulls.length; row++) {
            ranges[row] = nulls[row] ? rangeOfNull : ranges[row];
        }
        return Rows.byBucket(ranges, count);
    }

    private int cellOf(long value) {
        return (int) ((Math.min(Math.max(value, least), greatest) - least) >>> shift);
    }

    private static long[] sample(Word word, List<Batch> batches, int size) {
        SplittableRandom random = new SplittableRandom(size);
        long rows = Batches.rows(batches);
        return batches.stream()
                .map(word::column)
                .flatMapToLong(column -> Arrays.stream(word.of(
                        column,
                        random.ints(Math.ceilDiv((long) size * column.size(), rows), 0, column.size())
                                .filter(row -> !column.isNull(row))
                                .toArray())))
                .toArray();
    }
}
