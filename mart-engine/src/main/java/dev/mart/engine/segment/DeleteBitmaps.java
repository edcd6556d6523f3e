package dev.mart.engine.segment;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Stores bitmaps of deleted rows as rows of their own, so that they are encoded, checked and moved as any segment
/// is. There is a row for each 64-bit word that is not 0.
public final class DeleteBitmaps {
    /// The place of the part among the deletions of the part that holds the bitmap, the segment's index in that part,
    /// the word's index in the bitmap, and the word.
    public static final List<SqlType> TYPES = Collections.nCopies(4, SqlType.BIGINT);

    /// Takes the stored `row` that has the bits of the 64 rows from `64 * index`, the first in the lowest.
    public interface WordConsumer {
        void accept(int row, int target, int segment, int index, long word);
    }

    private DeleteBitmaps() {}

    /// The rows for one segment's bitmap.
    public static Batch encode(int target, int segment, BitSet deleted) {
        long[] words = deleted.toLongArray();
        long[] indexes = LongStream.range(0, words.length)
                .filter(index -> words[(int) index] != 0)
                .toArray();
        return new Batch(
                List.of(
                        FlatVector.repeat(Layout.LONG, Value.of(target), indexes.length),
                        FlatVector.repeat(Layout.LONG, Value.of(segment), indexes.length),
                        new LongVector(indexes, null),
                        new LongVector(
                                Arrays.stream(words).filter(word -> word != 0).toArray(), null)),
                indexes.length);
    }

    public static void decode(Segment bitmaps, WordConsumer consumer) {
        decode(Segments.read(bitmaps, Ints.asList(Rows.range(0, TYPES.size()))), consumer);
    }

    public static void decode(Batch rows, WordConsumer consumer) {
        long[][] columns = rows.columns().stream()
                .map(column -> ((LongVector) column.flatten()).values())
                .toArray(long[][]::new);
        for (int row = 0; row < rows.size(); row++) {
            consumer.accept(row, (int) columns[0][row], (int) columns[1][row], (int) columns[2][row], columns[3][row]);
        }
    }

    /// Sets the bits of a word in a bitmap, which grows if it must.
    public static long[] with(long @Nullable [] bitmap, int index, long word) {
        long[] grown = bitmap == null ? new long[0] : bitmap;
        if (index >= grown.length) {
            grown = Arrays.copyOf(grown, IntMath.ceilingPowerOfTwo(index + 1));
        }
        grown[index] |= word;
        return grown;
    }
}
