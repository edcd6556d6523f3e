package dev.mart.cli.sqlfile;

import dev.mart.cli.client.QueryResult;
import dev.mart.cli.sqlfile.Expectation.Answer;
import dev.mart.cli.sqlfile.Expectation.Failure;
import dev.mart.cli.sqlfile.Expectation.RowCount;
import dev.mart.cli.sqlfile.Expectation.Success;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.core.Oid;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

/// Runs records on one connection, and says what happened in the form of a record.
final class RecordRunner implements AutoCloseable {
    private final Connection connection;
    private final UnaryOperator<String> dialect;

    RecordRunner(PGSimpleDataSource source, UnaryOperator<String> dialect, String setUp) throws SQLException {
        // The simple protocol hands over the SQL, and brings back the values, as unchanged text.
        source.setPreferQueryMode(PreferQueryMode.SIMPLE);
        source.setSocketTimeout(120);
        this.connection = source.getConnection();
        this.dialect = dialect;
        try (Statement statement = connection.createStatement()) {
            statement.execute(setUp);
        }
    }

    /// Gives a record equal to `record` if its expectation is met, and otherwise one that expects what happened.
    SqlRecord run(SqlRecord record) throws IOException {
        try {
            return switch (record.expectation()) {
                case Answer answer -> query(record, answer);
                case RowCount _ -> record.expecting(new RowCount(execute(record)), record.body());
                case Success _, Failure _ -> {
                    execute(record);
                    yield record.expecting(new Success(), record.body());
                }
            };
        } catch (SQLException e) {
            boolean expected = record.expectation() instanceof Failure(String state, String message)
                    && state.equals(e.getSQLState())
                    && e.getMessage().contains(message);
            return expected
                    ? record
                    : record.expecting(
                            new Failure(e.getSQLState(), e.getMessage().replaceAll("\\s*\n\\s*", " ")),
                            record.expectation() instanceof Answer ? List.of() : record.body());
        }
    }

    private long execute(SqlRecord record) throws SQLException, IOException {
        String sql = dialect.apply(record.sql());
        if (sql.matches("(?is)COPY\\b.*\\bSTDIN\\b.*")) {
            String input = record.body().stream().map(line -> line + "\n").collect(Collectors.joining());
            return connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(input));
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        }
    }

    private SqlRecord query(SqlRecord record, Answer expected) throws SQLException {
        QueryResult result = QueryResult.of(connection, dialect.apply(record.sql()));
        String types = result.headings().stream().map(RecordRunner::typeLetter).collect(Collectors.joining());
        List<String> rows = new ArrayList<>(result.lines());
        if (expected.inAnyOrder()) {
            Collections.sort(rows);
        }
        boolean sameRows = rows.equals(
                expected.inAnyOrder() ? record.body().stream().sorted().toList() : record.body());
        return record.expecting(new Answer(types, expected.inAnyOrder()), sameRows ? record.body() : rows);
    }

    private static String typeLetter(QueryResult.Heading heading) {
        return switch (heading.typeOid()) {
            case Oid.BOOL -> "B";
            case Oid.INT2, Oid.INT4, Oid.INT8 -> "I";
            case Oid.NUMERIC -> "N";
            case Oid.FLOAT4, Oid.FLOAT8 -> "R";
            case Oid.DATE, Oid.TIME, Oid.TIMESTAMP, Oid.TIMESTAMPTZ, Oid.INTERVAL -> "D";
            default -> "T";
        };
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
