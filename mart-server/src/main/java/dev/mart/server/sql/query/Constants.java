package dev.mart.server.sql.query;

import com.google.common.primitives.Longs;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.TextInput;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/// Makes constant expressions.
public final class Constants {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private Constants() {}

    public static Expression nullOf(SqlType type) {
        return new Expression.Constant(Value.NULL, type);
    }

    public static Expression text(String value) {
        return new Expression.Constant(Value.of(value), SqlType.TEXT);
    }

    static Expression truth(boolean value) {
        return new Expression.Constant(value ? Value.TRUE : Value.FALSE, SqlType.BOOLEAN);
    }

    static Expression integer(long value) {
        return new Expression.Constant(Value.of(value), value == (int) value ? SqlType.INTEGER : SqlType.BIGINT);
    }

    static Expression instant(Instant instant) {
        return new Expression.Constant(Value.of(ChronoUnit.MICROS.between(EPOCH, instant)), SqlType.TIMESTAMPTZ);
    }

    /// A number is the narrowest of INTEGER, BIGINT and NUMERIC that holds it.
    static Expression numeral(String digits) {
        Long whole = Longs.tryParse(digits);
        return whole != null
                ? integer(whole)
                : new Expression.Constant(TextInput.parse(SqlType.NUMERIC, digits), SqlType.NUMERIC);
    }
}
