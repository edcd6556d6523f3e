package dev.mart.engine.segment;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/// Writes a block's bytes, as docs/formats.md lays them out.
final class BlockWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private final CodePacking packing;
    /// Shared by the blocks of a segment, so that it stays in the processor's cache.
    private final int[] codes;

    /// For blocks of this many rows.
    BlockWriter(int rows) {
        packing = new CodePacking(rows);
        codes = new int[rows];
    }

    /// The bytes of a [RangeBlock], for numbers as [RangeVector#of] gives them.
    byte[] write(RangeVector numbers) {
        start(numbers.layout() == Layout.DECIMAL ? BlockForm.DECIMAL_RANGE : BlockForm.INTEGER_RANGE);
        int size = numbers.coding().size();
        if (numbers.coding().hasNulls()) {
            numbers.copyCodes(codes);
            packing.write(codes, size, out);
        } else {
            packing.write(numbers.codes(), size - 1, out);
        }
        return out.toByteArray();
    }

    /// Some row must have each entry.
    byte[] write(DictionaryBlock block) {
        start(BlockForm.DICTIONARY);
        block.codes().copy(0, codes.length, codes);
        packing.write(codes, block.entries().size() - 1, out);
        values(block.entries());
        return out.toByteArray();
    }

    /// The bytes of a [PlainBlock].
    byte[] write(FlatVector values) {
        out.reset();
        values(values);
        return out.toByteArray();
    }

    private void start(BlockForm form) {
        out.reset();
        form(form);
    }

    private void form(BlockForm form) {
        out.write(BlockForm.BY_TAG.indexOf(form));
    }

    private void values(FlatVector values) {
        switch (values) {
            case LongVector integers -> {
                start(BlockForm.INTEGERS, values);
                numbers(values, row -> integers.values()[row]);
            }
            case DecimalVector decimals -> {
                start(BlockForm.DECIMALS, values);
                numbers(values, row -> decimals.unscaled()[row]);
            }
            case BigDecimalVector decimals -> {
                start(BlockForm.BIG_DECIMALS, values);
                numbers(values, row -> decimals.values()[row].scale());
                TextBuilder digits = new TextBuilder(values.size());
                for (BigDecimal value : decimals.values()) {
                    byte[] bytes = value.unscaledValue().toByteArray();
                    digits.appendBytes(bytes, 0, bytes.length);
                }
                strings(values, (TextVector) digits.build());
            }
            case DoubleVector doubles -> {
                start(BlockForm.DOUBLES, values);
                numbers(values, row -> Double.doubleToRawLongBits(doubles.values()[row]));
            }
            case TextVector text -> {
                start(BlockForm.TEXT, values);
                strings(values, text);
            }
            case IntervalVector intervals -> {
                start(BlockForm.INTERVALS, values);
                numbers(values, row -> intervals.months()[row]);
                numbers(values, row -> intervals.days()[row]);
                numbers(values, row -> intervals.micros()[row]);
            }
        }
    }

    private void start(BlockForm form, FlatVector values) {
        form(form);
        long[] nulls = new long[values.size()];
        Arrays.setAll(nulls, row -> values.isNull(row) ? 1 : 0);
        out.writeBytes(BitPacking.pack(nulls));
    }

    /// A number for each row of `values`, with 0 for NULL.
    private void numbers(FlatVector values, IntToLongFunction numberOfRow) {
        long[] numbers = new long[values.size()];
        Arrays.setAll(numbers, row -> values.isNull(row) ? 0 : numberOfRow.applyAsLong(row));
        out.writeBytes(BitPacking.pack(numbers));
    }

    private void strings(FlatVector values, TextVector strings) {
        numbers(values, strings::byteLength);
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                out.write(strings.bytes(), strings.starts()[row], strings.byteLength(row));
            }
        }
    }
}
