package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;

/// The ranges of the three integer types.
public final class Integers {
    private Integers() {}

    /// The bits that hold a magnitude: all but the sign.
    public static int magnitudeBits(TypeKind kind) {
        return kind == TypeKind.SMALLINT ? Short.SIZE - 1 : kind == TypeKind.INTEGER ? Integer.SIZE - 1 : Long.SIZE - 1;
    }

    public static boolean fits(long value, TypeKind kind) {
        return value >> magnitudeBits(kind) == value >> (Long.SIZE - 1);
    }

    public static long checked(long value, TypeKind kind) {
        if (!fits(value, kind)) {
            throw outOfRange(kind);
        }
        return value;
    }

    public static SqlError outOfRange(TypeKind kind) {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", kind.sqlName());
    }
}
