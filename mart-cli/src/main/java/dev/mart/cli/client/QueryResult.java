package dev.mart.cli.client;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The whole answer to a query, with each value as the driver's text for it.
public record QueryResult(List<Heading> headings, List<List<@Nullable String>> rows) {
    public record Heading(String name, JDBCType type) {
        boolean isNumber() {
            return switch (type) {
                case SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE -> true;
                default -> false;
            };
        }
    }

    public static QueryResult of(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet results = statement.executeQuery(sql)) {
                return read(results);
            }
        }
    }

    private static QueryResult read(ResultSet results) throws SQLException {
        ResultSetMetaData metadata = results.getMetaData();
        List<Heading> headings = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            headings.add(new Heading(metadata.getColumnLabel(column), JDBCType.valueOf(metadata.getColumnType(column))));
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        while (results.next()) {
            List<@Nullable String> row = new ArrayList<>(headings.size());
            for (int column = 1; column <= headings.size(); column++) {
                row.add(results.getString(column));
            }
            rows.add(row);
        }
        return new QueryResult(headings, rows);
    }

    /// The lines of a table in psql's style: numbers to the right, other values to the left, NULL as nothing.
    public List<String> aligned() {
        List<List<String>> cells = new ArrayList<>();
        cells.add(Lists.transform(headings, Heading::name));
        rows.forEach(row -> cells.add(row.stream().map(Strings::nullToEmpty).toList()));
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> cells.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
                .toArray();
        List<String> lines = new ArrayList<>(Lists.transform(cells, row -> align(row, widths)));
        lines.add(1, IntStream.of(widths).mapToObj(width -> "-".repeat(width + 2)).collect(Collectors.joining("+")));
        return lines;
    }

    private String align(List<String> row, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> headings.get(column).isNumber()
                        ? Strings.padStart(row.get(column), widths[column], ' ')
                        : Strings.padEnd(row.get(column), widths[column], ' '))
                .collect(Collectors.joining(" | ", " ", ""))
                .stripTrailing();
    }
}
