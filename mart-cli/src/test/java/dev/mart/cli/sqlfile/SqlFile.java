package dev.mart.cli.sqlfile;

import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.sqlfile.Expectation.Answer;
import dev.mart.cli.sqlfile.Expectation.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.postgresql.ds.PGSimpleDataSource;

/// A `.test` file, which can be checked on Mart or filled in from PostgreSQL.
record SqlFile(Path path) {
    /// Runs every record, and describes each that gave something else than it expects.
    List<String> check(PGSimpleDataSource mart, String settings) throws IOException, SQLException {
        List<String> mismatches = new ArrayList<>();
        try (RecordRunner runner = new RecordRunner(mart, UnaryOperator.identity(), settings)) {
            for (SqlRecord expected : records()) {
                SqlRecord actual = runner.run(expected);
                if (!meets(actual, expected)) {
                    mismatches.add(describe(expected, actual));
                }
            }
        }
        return mismatches;
    }

    private static boolean meets(SqlRecord actual, SqlRecord expected) {
        if (expected.expectation() instanceof Answer answer && answer.types().isEmpty()) {
            return actual.expectation() instanceof Answer && actual.body().equals(expected.body());
        }
        return actual.equals(expected);
    }

    /// Rewrites the expected answers and SQLSTATEs with those of a scratch database on this PostgreSQL server.
    void record(PGSimpleDataSource postgres) throws IOException, SQLException {
        String database = "mart_record_" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = postgres.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + database + " TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'");
            postgres.setDatabaseName(database);
            try (RecordRunner runner = new RecordRunner(postgres, PlainSql::of, "SET TIME ZONE 'UTC'")) {
                List<String> lines = new ArrayList<>();
                for (SqlRecord record : records()) {
                    lines.addAll(record.preamble());
                    lines.add((record.isOnlyForMart() ? record : recorded(record, runner.run(record))).text());
                }
                Files.write(path, lines);
            } finally {
                statement.execute("DROP DATABASE " + database + " WITH (FORCE)");
            }
        }
    }

    /// Whether a record fails is its author's choice: a slip in its SQL must not turn into an expected error.
    private SqlRecord recorded(SqlRecord old, SqlRecord actual) {
        if ((old.expectation() instanceof Failure) != (actual.expectation() instanceof Failure)) {
            throw new AssertionError("PostgreSQL disagrees at " + describe(old, actual));
        }
        return actual.expectation() instanceof Failure failure && !actual.equals(old)
                ? actual.expecting(new Failure(failure.state(), ""), actual.body())
                : actual;
    }

    private List<SqlRecord> records() throws IOException {
        return SqlRecord.parseAll(path.toString(), Files.readAllLines(path));
    }

    private String describe(SqlRecord expected, SqlRecord actual) {
        List<String> outcome = new ArrayList<>(List.of(actual.expectation().toString()));
        if (actual.expectation() instanceof Answer) {
            outcome.addAll(actual.body());
        }
        return "%s:%d\n%s  but got\n%s"
                .formatted(
                        path,
                        expected.lineNumber(),
                        expected.text().indent(4),
                        String.join("\n", outcome).indent(4));
    }
}
