package dev.mart.bench.speed;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A query's rows from any engine, and how long they took to reach the client.
record Answer(List<String> columns, List<List<@Nullable Object>> rows, double millis) {
    /// DuckDB divides decimals in floating point.
    private static final double FLOAT_TOLERANCE = 1e-9;
    private static final Pattern LAST_ORDER_BY = Pattern.compile("(?is).*\\bORDER BY\\b(.*)");

    static Answer of(Connection connection, String sql) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                columns.add(results.getMetaData().getColumnLabel(column));
            }
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (results.next()) {
                List<@Nullable Object> row = new ArrayList<>(columns.size());
                for (int column = 1; column <= columns.size(); column++) {
                    row.add(results.getObject(column));
                }
                rows.add(row);
            }
            return new Answer(columns, rows, (System.nanoTime() - start) / 1e6);
        }
    }

    /// Says how this answer to `sql` differs from `expected`. Rows that tie in the ORDER BY may come in any order.
    Optional<String> differenceFrom(Answer expected, String sql) {
        if (rows.size() != expected.rows.size() || columns.size() != expected.columns.size()) {
            return Optional.of("%d rows of %s, not %d of %s"
                    .formatted(rows.size(), columns, expected.rows.size(), expected.columns));
        }
        List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
        List<Integer> sortKeys = sortKeys(sql);
        List<List<@Nullable Object>> unmatched = new ArrayList<>();
        List<List<@Nullable Object>> misplaced = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            if (!agree(rows.get(row), expected.rows.get(row), sortKeys)) {
                return Optional.of("row %d is %s, not %s".formatted(row + 1, rows.get(row), expected.rows.get(row)));
            }
            if (!agree(rows.get(row), expected.rows.get(row), all)) {
                misplaced.add(rows.get(row));
                unmatched.add(expected.rows.get(row));
            }
        }
        for (List<@Nullable Object> row : misplaced) {
            int match = Iterables.indexOf(unmatched, other -> agree(row, other, all));
            if (match < 0) {
                return Optional.of("%s is not expected, but %s is".formatted(row, unmatched.getFirst()));
            }
            unmatched.remove(match);
        }
        return Optional.empty();
    }

    /// The benchmarks sort only by the names of output columns.
    private List<Integer> sortKeys(String sql) {
        Matcher orderBy = LAST_ORDER_BY.matcher(sql);
        List<String> words = orderBy.matches() ? Splitter.onPattern("\\W+").splitToList(orderBy.group(1)) : List.of();
        return IntStream.range(0, columns.size())
                .filter(column -> words.contains(columns.get(column)))
                .boxed()
                .toList();
    }

    private static boolean agree(List<@Nullable Object> left, List<@Nullable Object> right, List<Integer> columns) {
        return columns.stream().allMatch(column -> agree(left.get(column), right.get(column)));
    }

    private static boolean agree(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number x && right instanceof Number y) {
            return (x instanceof Double || y instanceof Double)
                    ? Math.abs(x.doubleValue() - y.doubleValue()) <= FLOAT_TOLERANCE * Math.abs(y.doubleValue())
                    : new BigDecimal(x.toString()).compareTo(new BigDecimal(y.toString())) == 0;
        }
        return Objects.equals(Objects.toString(left, null), Objects.toString(right, null));
    }
}
