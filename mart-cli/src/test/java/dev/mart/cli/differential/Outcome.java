package dev.mart.cli.differential;

import com.google.common.collect.Iterables;
import dev.mart.cli.client.QueryResult;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/// What a query gave, in a form that is equal for all right answers.
sealed interface Outcome {
    record Rows(List<Integer> types, List<String> lines) implements Outcome {
        @Override
        public String toString() {
            return lines.size() + " rows of types " + types + "\n" + String.join("\n", Iterables.limit(lines, 30));
        }
    }

    record Refusal(String state, String message) implements Outcome {}

    /// Where it first departs from `expected`.
    default String unlike(Rows expected) {
        if (!(this instanceof Rows(List<Integer> types, List<String> lines)) || !types.equals(expected.types)) {
            return this + " for types " + expected.types;
        }
        int row = Arrays.mismatch(lines.toArray(), expected.lines.toArray());
        return "row %d is %s, not %s"
                .formatted(row + 1, Iterables.get(lines, row, "missing"), Iterables.get(expected.lines, row, "absent"));
    }

    static Outcome of(Connection connection, String query) {
        try {
            QueryResult result = QueryResult.of(connection, query);
            List<Integer> types =
                    result.headings().stream().map(QueryResult.Heading::typeOid).toList();
            Stream<String> lines = result.rows().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(i -> canonical(row.get(i), types.get(i)))
                            .collect(Collectors.joining("|")));
            return new Rows(types, (query.endsWith(";") ? lines : lines.sorted()).toList());
        } catch (SQLException e) {
            return new Refusal(e.getSQLState(), e.getMessage());
        }
    }

    /// Which of several equal numbers stands for a group, 1.0 or 1.00, 0 or -0, is left to chance.
    private static String canonical(String text, int type) {
        if (text == null) {
            return "NULL";
        }
        return type == Oid.NUMERIC || type == Oid.FLOAT8
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : text;
    }
}
