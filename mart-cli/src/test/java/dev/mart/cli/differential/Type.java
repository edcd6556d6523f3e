package dev.mart.cli.differential;

import com.google.common.collect.ImmutableList;
import java.util.List;

/// The families of values that are generated. Each has few values, so that rows often match, and its floats add up
/// exactly in any order.
enum Type {
    INTEGER(List.of("integer", "bigint", "smallint"), "-1", "0", "1", "2", "3", "4", "5", "7"),
    NUMERIC(List.of("numeric(8,2)", "numeric(30,1)"), "-1.5", "0", "1", "2", "2.5", "3.0", "4"),
    FLOAT(List.of("double precision"), "-0.5", "0", "1", "2", "2.25", "3"),
    TEXT(List.of("text", "varchar(40)"), "", "a", "A", "ab", "b", "é", "a rather long string", "a rather long strong"),
    DATE(List.of("date"), "1999-12-31", "2000-01-01", "2000-01-02", "2000-01-04", "2024-02-29"),
    BOOLEAN(List.of("boolean"), "true", "false");

    private final ImmutableList<String> declarations;
    private final ImmutableList<String> samples;

    Type(List<String> declarations, String... samples) {
        this.declarations = ImmutableList.copyOf(declarations);
        this.samples = ImmutableList.copyOf(samples);
    }

    static Type any(Dice dice) {
        return dice.percent(40) ? INTEGER : dice.from(List.of(values()));
    }

    boolean isNumber() {
        return this == INTEGER || this == NUMERIC || this == FLOAT;
    }

    String declaration(Dice dice) {
        return dice.from(declarations);
    }

    /// A value as an untyped literal.
    String sample(Dice dice) {
        return "'" + dice.from(samples) + "'";
    }

    String literal(Dice dice) {
        return this == INTEGER || this == BOOLEAN ? dice.from(samples) : cast(sample(dice));
    }

    String cast(String operand) {
        return operand + "::" + (this == NUMERIC ? "numeric" : declarations.getFirst());
    }
}
