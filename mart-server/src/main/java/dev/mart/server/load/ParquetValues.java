package dev.mart.server.load;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Booleans;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.schema.ColumnSchema;
import dev.mart.common.error.SqlError;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// Makes vectors of Parquet's values as they are stored: as integers, doubles or bytes. See [ParquetColumn].
final class ParquetValues {
    private static final int INT96_BYTES = 12;

    private ParquetValues() {}

    /// Takes `count` values in the PLAIN encoding from a little-endian buffer.
    static Vector plain(ByteBuffer page, ColumnSchema column, int count) {
        return switch (column.type()) {
            case INT32 -> {
                IntBuffer stored = take(page, count, Integer.BYTES).asIntBuffer();
                int[] values = new int[count];
                stored.get(values);
                yield RangeVector.ofInts(values);
            }
            case INT64 -> {
                LongBuffer stored = take(page, count, Long.BYTES).asLongBuffer();
                long[] values = new long[count];
                stored.get(values);
                yield RangeVector.narrow(new LongVector(values, null));
            }
            case FLOAT -> {
                FloatBuffer stored = take(page, count, Float.BYTES).asFloatBuffer();
                yield doubles(count, stored::get, null);
            }
            case DOUBLE -> {
                DoubleBuffer stored = take(page, count, Double.BYTES).asDoubleBuffer();
                double[] values = new double[count];
                stored.get(values);
                yield new DoubleVector(values, null);
            }
            case INT96 -> ofOneLength(page, count, INT96_BYTES);
            case FIXED_LEN_BYTE_ARRAY -> ofOneLength(page, count, column.typeLength());
            case BYTE_ARRAY -> afterTheirLengths(page, count);
            case BOOLEAN -> throw SqlError.unsupported("a dictionary of booleans");
        };
    }

    /// All rows of a page that the library has decoded.
    static FlatVector of(Page page) {
        int size = page.size();
        boolean[] flags = new boolean[size];
        for (int row = 0; row < size; row++) {
            flags[row] = page.isNull(row);
        }
        boolean[] nulls = Booleans.contains(flags, true) ? flags : null;
        return switch (page) {
            case Page.BooleanPage booleans -> integers(size, row -> Nulls.bit(booleans.get(row)), nulls);
            case Page.IntPage ints -> integers(size, ints::get, nulls);
            case Page.LongPage longs -> integers(size, longs::get, nulls);
            case Page.FloatPage floats -> doubles(size, floats::get, nulls);
            case Page.DoublePage doubles -> doubles(size, doubles::get, nulls);
            case Page.ByteArrayPage arrays -> {
                TextBuilder texts = new TextBuilder(size);
                for (int row = 0; row < size; row++) {
                    if (flags[row]) {
                        texts.appendNull();
                    } else {
                        texts.appendBytes(arrays.get(row), 0, arrays.get(row).length);
                    }
                }
                yield texts.build();
            }
        };
    }

    private static LongVector integers(int size, IntToLongFunction valueOfRow, boolean @Nullable [] nulls) {
        long[] values = new long[size];
        Arrays.setAll(values, valueOfRow);
        return new LongVector(values, nulls);
    }

    private static DoubleVector doubles(int size, IntToDoubleFunction valueOfRow, boolean @Nullable [] nulls) {
        double[] values = new double[size];
        Arrays.setAll(values, valueOfRow);
        return new DoubleVector(values, nulls);
    }

    private static TextVector ofOneLength(ByteBuffer page, int count, int length) {
        ByteBuffer stored = take(page, count, length);
        byte[] bytes = new byte[stored.remaining()];
        stored.get(bytes);
        int[] starts = new int[count];
        int[] ends = new int[count];
        for (int row = 0; row < count; row++) {
            starts[row] = row * length;
            ends[row] = starts[row] + length;
        }
        return new TextVector(bytes, starts, ends, null);
    }

    private static TextVector afterTheirLengths(ByteBuffer page, int count) {
        checkRoom(page, count, Integer.BYTES);
        int first = page.position();
        int[] starts = new int[count];
        int[] ends = new int[count];
        int total = 0;
        for (int row = 0; row < count; row++) {
            checkRoom(page, 1, Integer.BYTES);
            int length = page.getInt();
            checkRoom(page, length, 1);
            page.position(page.position() + length);
            starts[row] = total;
            total += length;
            ends[row] = total;
        }
        byte[] bytes = new byte[total];
        for (int row = 0; row < count; row++) {
            page.get(first + Integer.BYTES * (row + 1) + starts[row], bytes, starts[row], ends[row] - starts[row]);
        }
        return new TextVector(bytes, starts, ends, null);
    }

    /// The next `count` times `width` bytes.
    static ByteBuffer take(ByteBuffer page, int count, int width) {
        checkRoom(page, count, width);
        ByteBuffer taken = page.slice(page.position(), count * width).order(ByteOrder.LITTLE_ENDIAN);
        page.position(page.position() + count * width);
        return taken;
    }

    private static void checkRoom(ByteBuffer page, int count, int width) {
        checkState(count >= 0 && width > 0 && (long) count * width <= page.remaining(), "a page has too few values");
    }
}
