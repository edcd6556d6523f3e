package dev.mart.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.value.Integers;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Makes kernels of functions that are written for one row. They never see a row in which an argument is NULL, unless
/// made by [#lenient]. An [ArithmeticException] from one means that its result is out of range.
final class RowKernels {
    /// Appends the row's result to a builder.
    interface Appender<B extends VectorBuilder> {
        void append(Row row, B into);
    }

    /// Writes the row's result as UTF-8.
    interface Writer {
        void write(Row row, ByteOutput out);
    }

    private RowKernels() {}

    static Kernel longs(TypeKind result, ToLongFunction<Row> body) {
        return arguments -> {
            long[] values = new long[arguments.rows()];
            boolean[] nulls = arguments.nulls();
            Row row = new Row(arguments);
            try {
                for (int i = 0; i < values.length; i++) {
                    if (nulls == null || !nulls[i]) {
                        row.moveTo(i);
                        values[i] = Integers.checked(body.applyAsLong(row), result);
                    }
                }
            } catch (ArithmeticException overflow) {
                throw outOfRange(result).causedBy(overflow);
            }
            return new LongVector(values, nulls);
        };
    }

    static Kernel doubles(TypeKind result, ToDoubleFunction<Row> body) {
        return RowKernels.<DoubleBuilder>appending(result, (row, into) -> into.appendDouble(body.applyAsDouble(row)));
    }

    /// A `null` from `body` is NULL.
    static Kernel decimals(Function<Row, @Nullable BigDecimal> body) {
        return RowKernels.<DecimalBuilder>appending(TypeKind.DECIMAL, (row, into) -> {
            BigDecimal value = body.apply(row);
            if (value == null) {
                into.appendNull();
            } else {
                into.appendDecimal(Decimals.checked(value));
            }
        });
    }

    /// A `null` from `body` is NULL.
    static Appender<TextBuilder> texts(Function<Row, @Nullable String> body) {
        return (row, into) -> {
            String text = body.apply(row);
            if (text == null) {
                into.appendNull();
            } else {
                byte[] utf8 = text.getBytes(UTF_8);
                TextLimits.append(utf8, 0, utf8.length, into);
            }
        };
    }

    static Kernel written(Writer body, boolean strict) {
        return arguments -> {
            ByteOutput out = new ByteOutput();
            return RowKernels.<TextBuilder>run(
                    TypeKind.TEXT, arguments, strict ? arguments.nulls() : null, (row, into) -> {
                        out.clear();
                        body.write(row, out);
                        TextLimits.append(out.bytes(), 0, out.size(), into);
                    });
        };
    }

    /// Parts of the first argument, which share its bytes. `body` gives each as a [#slice].
    static Kernel slices(ToLongFunction<Row> body) {
        Kernel bounds = longs(TypeKind.BIGINT, body);
        return arguments -> {
            LongVector slices = (LongVector) bounds.apply(arguments);
            int[] starts = new int[slices.size()];
            int[] ends = new int[slices.size()];
            for (int i = 0; i < starts.length; i++) {
                starts[i] = (int) (slices.values()[i] >>> Integer.SIZE);
                ends[i] = (int) slices.values()[i];
            }
            return new TextVector(((TextVector) arguments.get(0)).bytes(), starts, ends, slices.nulls());
        };
    }

    static long slice(int start, int end) {
        return (long) start << Integer.SIZE | end;
    }

    static <B extends VectorBuilder> Kernel appending(TypeKind result, Appender<B> body) {
        return arguments -> run(result, arguments, arguments.nulls(), body);
    }

    static <B extends VectorBuilder> Kernel lenient(TypeKind result, Appender<B> body) {
        return arguments -> run(result, arguments, null, body);
    }

    @SuppressWarnings("unchecked")
    private static <B extends VectorBuilder> FlatVector run(
            TypeKind result, Arguments arguments, boolean @Nullable [] skipped, Appender<B> body) {
        B into = (B) VectorBuilder.of(result.layout(), arguments.rows());
        Row row = new Row(arguments);
        try {
            for (int i = 0; i < arguments.rows(); i++) {
                if (skipped != null && skipped[i]) {
                    into.appendNull();
                } else {
                    row.moveTo(i);
                    body.append(row, into);
                }
            }
        } catch (ArithmeticException overflow) {
            throw outOfRange(result).causedBy(overflow);
        }
        return into.build();
    }

    private static SqlError outOfRange(TypeKind result) {
        if (result == TypeKind.DECIMAL) {
            return Decimals.overflow();
        }
        return result.isInteger()
                ? Integers.outOfRange(result)
                : DateTimes.outOfRange(result.sqlName().replaceFirst(" with.*", ""));
    }
}
