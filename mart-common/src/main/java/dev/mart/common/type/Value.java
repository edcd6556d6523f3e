package dev.mart.common.type;

import java.math.BigDecimal;

/// One value, held as its type's [Layout] says. It is for constants and parameters; rows travel in vectors.
public sealed interface Value {
    Value NULL = new Null();
    Value FALSE = of(0);
    Value TRUE = of(1);

    record Null() implements Value {}

    record Int64(long value) implements Value {}

    record Float64(double value) implements Value {}

    /// The scale is never negative.
    record Decimal(BigDecimal value) implements Value {}

    record Text(String value) implements Value {}

    record Interval(int months, int days, long micros) implements Value {}

    static Value of(long value) {
        return new Int64(value);
    }

    static Value of(double value) {
        return new Float64(value);
    }

    static Value of(BigDecimal value) {
        return new Decimal(value.scale() < 0 ? value.setScale(0) : value);
    }

    static Value of(String value) {
        return new Text(value);
    }
}
