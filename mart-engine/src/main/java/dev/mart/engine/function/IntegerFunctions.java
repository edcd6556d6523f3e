package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.SMALLINT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.Integers;
import dev.mart.engine.vector.LongVector;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Arithmetic and bit operators on SMALLINT, INTEGER and BIGINT.
final class IntegerFunctions {
    private static final ImmutableList<TypeKind> KINDS = ImmutableList.of(SMALLINT, INTEGER, BIGINT);

    private IntegerFunctions() {}

    static void register(Registry registry) {
        for (TypeKind kind : KINDS) {
            for (TypeKind other : KINDS) {
                TypeKind wider = Comparators.max(kind, other);
                registry.define("+", kind, other)
                        .kernel(wider, arithmetic(wider, (a, b) -> LongLoops.add(a, 1, b, 1), Math::addExact));
                registry.define("-", kind, other)
                        .kernel(wider, arithmetic(wider, (a, b) -> LongLoops.add(a, 1, b, -1), Math::subtractExact));
                registry.define("*", kind, other)
                        .kernel(wider, arithmetic(wider, LongLoops::multiply, Math::multiplyExact));
                registry.define("/", kind, other)
                        .longs(wider, row -> Math.divideExact(row.int64(0), divisor(row.int64(1))));
            }
            registry.define("% mod", kind, kind).longs(kind, row -> row.int64(0) % divisor(row.int64(1)));
            registry.define("+", kind).with(SAFE).kernel(kind, arguments -> arguments.get(0));
            registry.define("-", kind).longs(kind, row -> Math.negateExact(row.int64(0)));
            registry.define("@ abs", kind).longs(kind, row -> Math.absExact(row.int64(0)));
            registry.define("&", kind, kind).with(SAFE).longs(kind, row -> row.int64(0) & row.int64(1));
            registry.define("|", kind, kind).with(SAFE).longs(kind, row -> row.int64(0) | row.int64(1));
            registry.define("#", kind, kind).with(SAFE).longs(kind, row -> row.int64(0) ^ row.int64(1));
            registry.define("~", kind).with(SAFE).longs(kind, row -> ~row.int64(0));
            registry.define(">>", kind, INTEGER)
                    .with(SAFE)
                    .longs(kind, row -> kind == BIGINT ? row.int64(0) >> row.int32(1) : row.int32(0) >> row.int32(1));
        }
        registry.define("<<", SMALLINT, INTEGER).with(SAFE).longs(SMALLINT, row ->
                (short) (row.int32(0) << row.int32(1)));
        registry.define("<<", INTEGER, INTEGER).with(SAFE).longs(INTEGER, row -> row.int32(0) << row.int32(1));
        registry.define("<<", BIGINT, INTEGER).with(SAFE).longs(BIGINT, row -> row.int64(0) << row.int32(1));
        for (TypeKind kind : List.of(INTEGER, BIGINT)) {
            registry.define("gcd", kind, kind).longs(kind, row -> Math.absExact(signedGcd(row.int64(0), row.int64(1))));
            registry.define("lcm", kind, kind).longs(kind, row -> lcm(row.int64(0), row.int64(1)));
        }
        registry.define("to_hex", INTEGER).with(SAFE).texts(row -> Integer.toHexString(row.int32(0)));
        registry.define("to_hex", BIGINT).with(SAFE).texts(row -> Long.toHexString(row.int64(0)));
    }

    private static Kernel arithmetic(
            TypeKind kind, BiFunction<long[], long[], long @Nullable []> loop, LongBinaryOperator exact) {
        Kernel rowByRow = RowKernels.longs(kind, row -> exact.applyAsLong(row.int64(0), row.int64(1)));
        return arguments -> {
            long[] values =
                    loop.apply(((LongVector) arguments.get(0)).values(), ((LongVector) arguments.get(1)).values());
            boolean fits = values != null && (kind == BIGINT || LongLoops.bits(values) <= Integers.magnitudeBits(kind));
            return fits ? new LongVector(requireNonNull(values), arguments.nulls()) : rowByRow.apply(arguments);
        };
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw MathErrors.divisionByZero();
        }
        return value;
    }

    private static long signedGcd(long a, long b) {
        return b == 0 ? a : signedGcd(b, a % b);
    }

    private static long lcm(long a, long b) {
        return a == 0 || b == 0 ? 0 : Math.absExact(Math.multiplyExact(Math.divideExact(a, signedGcd(a, b)), b));
    }
}
