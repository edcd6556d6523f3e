package dev.mart.engine.spill;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Turns a batch into bytes and back, at close to the speed of a copy. The bytes hold only what the rows use, so a
/// decoded batch keeps no larger dictionary or text buffer alive.
///
/// ```text
/// batch  = rows:int columns:int vector*
/// vector = DICTIONARY entries:int vector integers
///        | RANGE form:byte scale:int base:long integers
///        | form:byte hasNulls:byte [one bit a row] values
/// ```
public final class BatchCodec {
    private static final byte LONG = 0;
    private static final byte DOUBLE = 1;
    private static final byte DECIMAL = 2;
    private static final byte BIG_DECIMAL = 3;
    private static final byte TEXT = 4;
    private static final byte INTERVAL = 5;
    private static final byte DICTIONARY = 6;
    private static final byte RANGE = 7;

    private BatchCodec() {}

    public static byte[] encode(Batch batch) {
        ArrayWriter out = new ArrayWriter(4L * batch.size() * batch.columns().size());
        out.writeInt(batch.size());
        out.writeInt(batch.columns().size());
        for (Vector column : batch.columns()) {
            // Numbers are no larger than their codes would be.
            if (column instanceof DictionaryVector coded
                    && coded.layout() == Layout.TEXT
                    && coded.dictionary().size() <= 2L * coded.size()) {
                writeEntriesInUse(coded, out);
            } else if (column instanceof RangeVector numbers) {
                writeRange(numbers, out);
            } else {
                write(column.flatten(), out);
            }
        }
        return out.toByteArray();
    }

    public static Batch decode(byte[] bytes) {
        return decode(ByteBuffer.wrap(bytes));
    }

    /// Reads from the buffer's position without moving it. The batch shares no memory with the buffer.
    public static Batch decode(ByteBuffer bytes) {
        ArrayReader in = new ArrayReader(bytes);
        int rows = in.readInt();
        Vector[] columns = new Vector[in.readInt()];
        Arrays.setAll(columns, _ -> read(in, rows));
        return new Batch(List.of(columns), rows);
    }

    /// Decodes bytes from outside the cluster. Empty unless they are a batch with at most `maxValues` rows times
    /// columns, in which any dictionary [shares short texts][DictionaryVector#sharesShortTexts].
    public static Optional<Batch> decodeUntrusted(ByteBuffer bytes, int maxValues) {
        try {
            ArrayReader in = new ArrayReader(bytes);
            int rows = in.readInt();
            int count = in.readInt();
            if (rows < 0 || count < 1 || (long) Math.max(rows, 1) * count > maxValues) {
                return Optional.empty();
            }
            Vector[] columns = new Vector[count];
            Arrays.setAll(columns, _ -> checked(read(in, rows)));
            return Optional.of(new Batch(List.of(columns), rows));
        } catch (RuntimeException _) {
            return Optional.empty();
        }
    }

    private static Vector checked(Vector column) {
        if (column instanceof DictionaryVector coded) {
            Bounds codes = new Bounds(Vector.NULL_ROW, coded.dictionary().size() - 1);
            checkArgument(codes.contains(Bounds.of(coded.codes())) && coded.sharesShortTexts(), "a bad dictionary");
        }
        return column;
    }

    private static void writeRange(RangeVector numbers, ArrayWriter out) {
        out.writeByte(RANGE);
        out.writeByte(numbers.layout() == Layout.DECIMAL ? DECIMAL : LONG);
        out.writeInt(numbers.coding().scale());
        out.writeLong(numbers.coding().base());
        out.writeInts(numbers.codes());
    }

    private static RangeVector readRange(ArrayReader in, int rows) {
        Layout layout = in.readByte() == DECIMAL ? Layout.DECIMAL : Layout.LONG;
        int scale = in.readInt();
        long base = in.readLong();
        int[] codes = in.readInts(rows);
        Bounds used = Bounds.of(codes);
        checkArgument(
                new Bounds(Vector.NULL_ROW, RangeVector.MAX_CODES - 1).contains(used)
                        && (layout == Layout.DECIMAL || scale == 0),
                "a bad range");
        Bounds values = used.max() < 0 ? Bounds.EMPTY : new Bounds(base, Math.addExact(base, used.max()));
        return new RangeVector(codes, Coding.Distances.of(values, layout, scale, used.min() < 0));
    }

    private static void writeEntriesInUse(DictionaryVector vector, ArrayWriter out) {
        int[] newCodes = new int[vector.dictionary().size()];
        Arrays.fill(newCodes, Vector.NULL_ROW);
        int[] entries = new int[newCodes.length];
        int entryCount = 0;
        for (int code : vector.codes()) {
            if (code >= 0 && newCodes[code] < 0) {
                newCodes[code] = entryCount;
                entries[entryCount++] = code;
            }
        }
        out.writeByte(DICTIONARY);
        out.writeInt(entryCount);
        write(vector.dictionary().select(entries, entryCount), out);
        out.writeInts(Rows.gather(newCodes, vector.codes(), vector.size(), Vector.NULL_ROW));
    }

    private static void write(FlatVector vector, ArrayWriter out) {
        switch (vector) {
            case LongVector longs -> writeHead(LONG, vector, out).writeLongs(longs.values());
            case DoubleVector doubles -> writeHead(DOUBLE, vector, out).writeDoubles(doubles.values());
            case DecimalVector decimals -> {
                writeHead(DECIMAL, vector, out).writeLongs(decimals.unscaled());
                out.writeInt(decimals.scale());
            }
            case BigDecimalVector decimals -> writeBigDecimals(decimals, writeHead(BIG_DECIMAL, vector, out));
            case TextVector text -> writeText(text, writeHead(TEXT, vector, out));
            case IntervalVector intervals -> {
                writeHead(INTERVAL, vector, out).writeInts(intervals.months());
                out.writeInts(intervals.days());
                out.writeLongs(intervals.micros());
            }
        }
    }

    private static ArrayWriter writeHead(byte form, FlatVector vector, ArrayWriter out) {
        boolean[] nulls = vector.nulls();
        out.writeByte(form);
        out.writeByte((byte) (nulls == null ? 0 : 1));
        if (nulls != null) {
            out.writeFlags(nulls);
        }
        return out;
    }

    private static Vector read(ArrayReader in, int rows) {
        byte form = in.readByte();
        if (form == DICTIONARY) {
            int count = in.readInt();
            checkArgument(count <= rows, "a dictionary has entries that are not in use");
            FlatVector entries = readFlat(in.readByte(), in, count);
            return new DictionaryVector(in.readInts(rows), entries);
        }
        return form == RANGE ? readRange(in, rows) : readFlat(form, in, rows);
    }

    private static FlatVector readFlat(byte form, ArrayReader in, int rows) {
        boolean[] nulls = in.readByte() == 0 ? null : in.readFlags(rows);
        return switch (form) {
            case LONG -> new LongVector(in.readLongs(rows), nulls);
            case DOUBLE -> new DoubleVector(in.readDoubles(rows), nulls);
            case DECIMAL -> new DecimalVector(in.readLongs(rows), in.readInt(), nulls);
            case BIG_DECIMAL -> new BigDecimalVector(readBigDecimals(in, rows), nulls);
            case TEXT -> readText(in, rows, nulls);
            case INTERVAL -> new IntervalVector(in.readInts(rows), in.readInts(rows), in.readLongs(rows), nulls);
            default -> throw SqlError.of(SqlState.DATA_CORRUPTED, "a batch has a column of unknown form %d", form);
        };
    }

    private static void writeText(TextVector text, ArrayWriter out) {
        int[] lengths = new int[text.size()];
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = text.isNull(row) ? 0 : text.byteLength(row);
        }
        out.writeInts(lengths);
        // Values that lie end to end are copied together.
        int from = 0;
        int to = 0;
        for (int row = 0; row < lengths.length; row++) {
            if (lengths[row] > 0 && text.starts()[row] != to) {
                out.writeBytes(text.bytes(), from, to);
                from = text.starts()[row];
                to = from;
            }
            to += lengths[row];
        }
        out.writeBytes(text.bytes(), from, to);
    }

    private static TextVector readText(ArrayReader in, int rows, boolean @Nullable [] nulls) {
        int[] lengths = in.readInts(rows);
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        int total = 0;
        int signs = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = total;
            total += lengths[row];
            ends[row] = total;
            signs |= lengths[row] | total;
        }
        checkArgument(signs >= 0, "a text has a negative length");
        return new TextVector(in.readBytes(total), starts, ends, nulls);
    }

    private static void writeBigDecimals(BigDecimalVector decimals, ArrayWriter out) {
        for (BigDecimal value : decimals.values()) {
            byte[] digits = value.unscaledValue().toByteArray();
            out.writeInt(digits.length);
            out.writeBytes(digits, 0, digits.length);
            out.writeInt(value.scale());
        }
    }

    private static BigDecimal[] readBigDecimals(ArrayReader in, int rows) {
        BigDecimal[] values = new BigDecimal[rows];
        Arrays.setAll(values, _ -> new BigDecimal(new BigInteger(in.readBytes(in.readInt())), in.readInt()));
        return values;
    }
}
