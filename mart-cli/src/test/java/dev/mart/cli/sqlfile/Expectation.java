package dev.mart.cli.sqlfile;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What a record's first line says that its SQL will do. `toString` gives that line back.
sealed interface Expectation {
    Pattern LINE = Pattern.compile("statement (?<ok>ok)|statement count (?<count>\\d+)"
            + "|statement (?<error>error)( (?<state>[0-9A-Z]{5})( (?<message>.+))?)?"
            + "|query( (?<types>[A-Z]+))?(?<rowsort> rowsort)?");

    record Success() implements Expectation {
        @Override
        public String toString() {
            return "statement ok";
        }
    }

    record RowCount(long rows) implements Expectation {
        @Override
        public String toString() {
            return "statement count " + rows;
        }
    }

    /// An error with this SQLSTATE whose report contains `message`.
    record Failure(String state, String message) implements Expectation {
        @Override
        public String toString() {
            return ("statement error " + state + " " + message).strip();
        }
    }

    /// Rows, with a letter for each column's type. No letters mean any types.
    record Answer(String types, boolean inAnyOrder) implements Expectation {
        @Override
        public String toString() {
            return ("query " + types).strip() + (inAnyOrder ? " rowsort" : "");
        }
    }

    static Optional<Expectation> parse(String line) {
        Matcher match = LINE.matcher(line.strip());
        if (!match.matches()) {
            return Optional.empty();
        }
        Function<String, String> part = name -> Objects.requireNonNullElse(match.group(name), "");
        if (match.group("ok") != null) {
            return Optional.of(new Success());
        } else if (match.group("count") != null) {
            return Optional.of(new RowCount(Long.parseLong(match.group("count"))));
        } else if (match.group("error") != null) {
            return Optional.of(new Failure(part.apply("state"), part.apply("message")));
        }
        return Optional.of(new Answer(part.apply("types"), match.group("rowsort") != null));
    }
}
