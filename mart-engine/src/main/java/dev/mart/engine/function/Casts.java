package dev.mart.engine.function;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.REAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;

import com.google.common.math.DoubleMath;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.value.Utf8;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.LongVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/// The kernels of casts. Those that depend on the time zone are calls instead: see [Coercions#cast].
public final class Casts {
    private static final Kernel UNCHANGED = arguments -> arguments.get(0);
    /// The digits that PostgreSQL keeps when a float becomes a `numeric`.
    private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    private Casts() {}

    /// Whether every value comes out held just as it went in.
    public static boolean changesNothing(Cast cast) {
        SqlType from = cast.operand().type();
        SqlType to = cast.type();
        return from.equals(to)
                || (from.kind() == TypeKind.NUMBERED_ELEMENT && to.kind().isArray())
                || (to.precision() == SqlType.UNBOUNDED
                        && to.kind() != TypeKind.NAME
                        && from.kind().isComparableWith(to.kind())
                        && Coercions.isImplicit(from.kind(), to.kind()));
    }

    static boolean canFail(Cast cast) {
        TypeKind from = cast.operand().type().kind();
        TypeKind to = cast.type().kind();
        boolean unbounded = cast.type().precision() == SqlType.UNBOUNDED;
        return !changesNothing(cast)
                && switch (to) {
                    case VARCHAR, TEXT -> !unbounded && !cast.explicit();
                    case DECIMAL, REAL, DOUBLE ->
                        !unbounded
                                || !(from.isInteger()
                                        || isBounded(cast.operand().type()));
                    case DATE, TIME, BOOLEAN, INTERVAL -> from.layout() == Layout.TEXT;
                    case SMALLINT, INTEGER, BIGINT, TIMESTAMP, TIMESTAMPTZ -> from != BOOLEAN;
                    default -> true;
                };
    }

    private static boolean isBounded(SqlType type) {
        return type.kind() == DECIMAL && type.precision() != SqlType.UNBOUNDED;
    }

    public static Kernel kernel(Cast cast) {
        TypeKind from = cast.operand().type().kind();
        SqlType to = cast.type();
        checkArgument((from == TIMESTAMPTZ) == (to.kind() == TIMESTAMPTZ), "%s needs a time zone", cast);
        if (to.kind() == TEXT || to.kind() == TypeKind.VARCHAR) {
            return then(toText(from), shorten(to, cast.explicit()));
        }
        if (from.isString() || to.kind().isString()) {
            TextInput input = TextInput.of(to);
            return then(
                    toText(from),
                    RowKernels.appending(
                            to.kind(), (row, into) -> input.read(row.bytes(0), row.start(0), row.end(0), into)));
        }
        if (!from.isStorable() || !to.kind().isStorable()) {
            return CatalogCasts.kernel(cast);
        }
        return switch (to.kind()) {
            case BOOLEAN -> RowKernels.longs(BOOLEAN, row -> row.int64(0) != 0 ? 1 : 0);
            case SMALLINT, INTEGER, BIGINT -> toInteger(from, to.kind());
            case DECIMAL -> toDecimal(from, to);
            case REAL, DOUBLE -> toFloat(from, to.kind());
            default -> toDateTime(from, to);
        };
    }

    private static Kernel then(Kernel first, Kernel second) {
        return arguments -> second.apply(new Arguments(List.of(first.apply(arguments)), arguments.rows()));
    }

    private static Kernel toText(TypeKind from) {
        if (from == BOOLEAN) {
            return RowKernels.appending(TEXT, RowKernels.texts(row -> row.int64(0) != 0 ? "true" : "false"));
        }
        TextOutput output = TextOutput.of(SqlType.of(from));
        return from.isString()
                ? UNCHANGED
                : RowKernels.written((row, out) -> output.write(row.vector(0), row.at(0), out), true);
    }

    private static Kernel shorten(SqlType type, boolean explicit) {
        if (type.precision() == SqlType.UNBOUNDED) {
            return UNCHANGED;
        }
        return RowKernels.slices(row -> RowKernels.slice(
                row.start(0),
                explicit
                        ? Utf8.skip(row.bytes(0), row.start(0), row.end(0), type.precision())
                        : Utf8.fit(row.bytes(0), row.start(0), row.end(0), type)));
    }

    private static Kernel toInteger(TypeKind from, TypeKind to) {
        return RowKernels.longs(
                to,
                switch (from.layout()) {
                    case DOUBLE -> row -> DoubleMath.roundToLong(row.float64(0), RoundingMode.HALF_EVEN);
                    case DECIMAL ->
                        row -> row.vector(0) instanceof DecimalVector compact && compact.scale() <= Decimals.LONG_DIGITS
                                ? Decimals.divideRounding(
                                        compact.unscaled()[row.at(0)], Decimals.powerOfTen(compact.scale()))
                                : row.decimal(0)
                                        .setScale(0, RoundingMode.HALF_UP)
                                        .longValueExact();
                    default -> row -> row.int64(0);
                });
    }

    private static Kernel toDecimal(TypeKind from, SqlType to) {
        if (from.layout() == Layout.DOUBLE) {
            return RowKernels.decimals(row -> Decimals.fit(decimalOf(row.float64(0), from), to));
        }
        Kernel exact = from == DECIMAL
                ? UNCHANGED
                : arguments -> new DecimalVector(((LongVector) arguments.get(0)).values(), 0, arguments.nulls());
        return to.precision() == SqlType.UNBOUNDED
                ? exact
                : then(exact, RowKernels.<DecimalBuilder>appending(DECIMAL, (row, into) -> {
                    if (row.vector(0) instanceof DecimalVector compact) {
                        Decimals.appendFitted(compact.unscaled()[row.at(0)], compact.scale(), to, into);
                    } else {
                        into.appendDecimal(Decimals.fit(row.decimal(0), to));
                    }
                }));
    }

    private static BigDecimal decimalOf(double value, TypeKind kind) {
        if (!Double.isFinite(value)) {
            throw Decimals.notFinite();
        }
        return new BigDecimal(value, kind == REAL ? REAL_DIGITS : DOUBLE_DIGITS).stripTrailingZeros();
    }

    private static Kernel toFloat(TypeKind from, TypeKind to) {
        if (from == DECIMAL) {
            return RowKernels.doubles(to, row -> floatOf(row, to));
        }
        if (from.isInteger()) {
            return arguments -> {
                long[] integers = ((LongVector) arguments.get(0)).values();
                double[] floats = new double[integers.length];
                for (int i = 0; i < floats.length; i++) {
                    floats[i] = to == REAL ? (float) integers[i] : (double) integers[i];
                }
                return new DoubleVector(floats, arguments.nulls());
            };
        }
        return RowKernels.doubles(
                to,
                row -> MathErrors.checked(
                        (float) row.float64(0), Double.isInfinite(row.float64(0)), row.float64(0) == 0));
    }

    private static double floatOf(Row row, TypeKind kind) {
        if (kind == DOUBLE
                && row.vector(0) instanceof DecimalVector compact
                && compact.scale() <= Decimals.LONG_DIGITS) {
            long unscaled = compact.unscaled()[row.at(0)];
            // Both numbers are then exact as doubles, so their quotient is rounded correctly.
            if (unscaled >> Double.PRECISION == unscaled >> (Long.SIZE - 1)) {
                return (double) unscaled / (double) Decimals.powerOfTen(compact.scale());
            }
        }
        BigDecimal value = row.decimal(0);
        return MathErrors.checked(kind == REAL ? value.floatValue() : value.doubleValue(), false, value.signum() == 0);
    }

    private static Kernel toDateTime(TypeKind from, SqlType to) {
        if (to.kind() == INTERVAL) {
            return RowKernels.<IntervalBuilder>appending(INTERVAL, (row, into) -> {
                Value.Interval span = from == TIME ? new Value.Interval(0, 0, row.int64(0)) : row.interval(0);
                into.appendInterval(span.months(), span.days(), DateTimes.round(span.micros(), to));
            });
        }
        if (to.kind() == TIME && from == TIMESTAMP) {
            return RowKernels.appending(TIME, (row, into) -> into.append(timeOf(row.int64(0), to)));
        }
        return RowKernels.longs(
                to.kind(),
                switch (from) {
                    case DATE -> row -> DateTimes.startOf(row.int64(0));
                    case INTERVAL ->
                        row -> DateTimes.round(DateTimes.timeOf(row.interval(0).micros()), to);
                    default ->
                        to.kind() == DATE
                                ? row -> DateTimes.dateOf(row.int64(0))
                                : row -> DateTimes.round(row.int64(0), to);
                });
    }

    /// An infinite timestamp has no time of day.
    static Value timeOf(long timestamp, SqlType type) {
        return DateTimes.isFinite(timestamp)
                ? Value.of(DateTimes.round(DateTimes.timeOf(timestamp), type))
                : Value.NULL;
    }
}
