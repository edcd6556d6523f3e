package dev.mart.cli.client;

import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/// The answer to a query, or a page of it, with each value as the driver's text for it.
public record QueryResult(List<Heading> headings, List<List<@Nullable String>> rows) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    public record Heading(String name, int typeOid) {
        boolean isNumber() {
            return switch (typeOid) {
                case Oid.INT2, Oid.INT4, Oid.INT8, Oid.NUMERIC, Oid.FLOAT4, Oid.FLOAT8 -> true;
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

    public static QueryResult read(ResultSet results) throws SQLException {
        return read(results, Integer.MAX_VALUE);
    }

    /// The next rows of a result, up to `maxRows`.
    static QueryResult read(ResultSet results, int maxRows) throws SQLException {
        ResultSetMetaData metadata = results.getMetaData();
        List<Heading> headings = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            headings.add(new Heading(
                    metadata.getColumnLabel(column),
                    results.unwrap(PgResultSet.class).getColumnOID(column)));
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        while (rows.size() < maxRows && results.next()) {
            List<@Nullable String> row = new ArrayList<>(headings.size());
            for (int column = 1; column <= headings.size(); column++) {
                row.add(results.getString(column));
            }
            rows.add(row);
        }
        return new QueryResult(headings, rows);
    }

    /// One line for each row, in a form that shows what a table hides: values joined by `|`, with `NULL`, `(empty)`
    /// and `\n` spelled out.
    public List<String> lines() {
        return rows.stream()
                .map(row -> row.stream().map(QueryResult::spelledOut).collect(Collectors.joining("|")))
                .toList();
    }

    private static String spelledOut(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.isEmpty() ? "(empty)" : value.replace("\n", "\\n").replace("\r", "\\r");
    }

    /// The lines of a table in psql's style: numbers to the right, other values to the left, NULL as nothing.
    public List<String> aligned() {
        List<List<String>> cells = new ArrayList<>();
        cells.add(headings.stream().map(heading -> printable(heading.name())).toList());
        rows.forEach(row -> cells.add(row.stream().map(QueryResult::printable).toList()));
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> cells.stream()
                        .mapToInt(row -> widthOf(row.get(column)))
                        .max()
                        .orElseThrow())
                .toArray();
        List<String> lines = new ArrayList<>(Lists.transform(cells, row -> align(row, widths)));
        lines.add(
                1, IntStream.of(widths).mapToObj(width -> "-".repeat(width + 2)).collect(Collectors.joining("+")));
        return lines;
    }

    private String align(List<String> row, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> {
                    String padding = " ".repeat(widths[column] - widthOf(row.get(column)));
                    return headings.get(column).isNumber() ? padding + row.get(column) : row.get(column) + padding;
                })
                .collect(Collectors.joining(" | ", " ", ""))
                .stripTrailing();
    }

    /// Spells out control characters, which would break the table's lines or be obeyed by the terminal.
    private static String printable(@Nullable String value) {
        return value == null
                ? ""
                : CONTROL.matcher(value)
                        .replaceAll(control -> Matcher.quoteReplacement(
                                switch (control.group()) {
                                    case "\n" -> "\\n";
                                    case "\r" -> "\\r";
                                    case "\t" -> "\\t";
                                    default ->
                                        "\\x%02X"
                                                .formatted((int) control.group().charAt(0));
                                }));
    }

    /// In the terminal's columns, of which an accent takes none and a Chinese character two.
    private static int widthOf(String text) {
        return text.codePoints()
                .map(character -> Math.max(WCWidth.wcwidth(character), 0))
                .sum();
    }
}
