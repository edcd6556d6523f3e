package dev.mart.engine.segment;

import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads what [BlockWriter] wrote.
final class BlockReader {

    private final byte[] bytes;
    private final ByteBuffer in;
    private final Zone zone;

    private BlockReader(byte[] bytes, Zone zone) {
        in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        this.bytes = bytes;
        this.zone = zone;
    }

    static Block read(byte[] bytes, int rows, Zone zone) {
        return new BlockReader(bytes, zone).block(rows);
    }

    private Block block(int rows) {
        BlockForm form = BlockForm.BY_TAG.get(in.get());
        // Every form starts with a number for each row: its code, or else whether it is NULL.
        PackedList leading = new PackedList(bytes, in, rows);
        return switch (form) {
            case INTEGER_RANGE, DECIMAL_RANGE ->
                new RangeBlock(
                        new PackedCodes(leading, RangeBlock.codeCount(zone) - 1),
                        zone,
                        form == BlockForm.DECIMAL_RANGE);
            case DICTIONARY -> {
                int[] codes = new int[rows];
                leading.copy(0, rows, codes);
                int maxCode = (int) Bounds.of(codes).max();
                yield new DictionaryBlock(Codes.of(codes, maxCode), ((PlainBlock) block(maxCode + 1)).values());
            }
            case INTEGERS -> plain(new LongVector(numbers(rows), nulls(leading)));
            case DECIMALS -> plain(new DecimalVector(numbers(rows), zone.scale(), nulls(leading)));
            case BIG_DECIMALS -> plain(bigDecimals(numbers(rows), strings(rows, nulls(leading))));
            case DOUBLES ->
                plain(new DoubleVector(
                        Arrays.stream(numbers(rows))
                                .mapToDouble(Double::longBitsToDouble)
                                .toArray(),
                        nulls(leading)));
            case TEXT -> plain(strings(rows, nulls(leading)));
            case INTERVALS -> plain(new IntervalVector(ints(rows), ints(rows), numbers(rows), nulls(leading)));
        };
    }

    private Block plain(FlatVector values) {
        return new PlainBlock(values, zone);
    }

    private boolean @Nullable [] nulls(PackedList list) {
        if (!zone.hasNulls()) {
            return null;
        }
        long[] flags = list.toLongs();
        boolean[] nulls = new boolean[flags.length];
        for (int i = 0; i < nulls.length; i++) {
            nulls[i] = flags[i] != 0;
        }
        return nulls;
    }

    private long[] numbers(int count) {
        return new PackedList(bytes, in, count).toLongs();
    }

    private int[] ints(int count) {
        return Arrays.stream(numbers(count)).mapToInt(Math::toIntExact).toArray();
    }

    private TextVector strings(int count, boolean @Nullable [] nulls) {
        long[] lengths = numbers(count);
        int[] starts = new int[count];
        int[] ends = new int[count];
        int total = 0;
        for (int i = 0; i < count; i++) {
            starts[i] = total;
            total += (int) lengths[i];
            ends[i] = total;
        }
        byte[] text = new byte[total];
        in.get(text);
        return new TextVector(text, starts, ends, nulls);
    }

    private static FlatVector bigDecimals(long[] scales, TextVector digits) {
        BigDecimal[] values = new BigDecimal[scales.length];
        Arrays.setAll(
                values,
                row -> digits.isNull(row)
                        ? BigDecimal.ZERO
                        : new BigDecimal(
                                new BigInteger(digits.bytes(), digits.starts()[row], digits.byteLength(row)),
                                (int) scales[row]));
        return new BigDecimalVector(values, digits.nulls());
    }
}
