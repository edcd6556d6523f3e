package dev.mart.bench.logic;

import dev.mart.cli.client.Endpoint;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;

/// Runs files of the suite on one server, and counts what came of their queries.
final class LogicRun {
    /// The suite's unique indexes change no answer, and Mart refuses one rather than leave it unenforced.
    private static final String UNIQUE_INDEX = "CREATE UNIQUE INDEX";

    private final Endpoint server;
    private final String schema;
    private final PrintWriter out;
    private int queries;
    private int wrong;
    private int refused;

    /// Each query that is wrong or refused is described on `out` as it happens.
    LogicRun(Endpoint server, String schema, PrintWriter out) {
        this.server = server;
        this.schema = schema;
        this.out = out;
    }

    int queries() {
        return queries;
    }

    /// Counts wrong answers, statements that did not end as they should, and internal errors.
    int wrong() {
        return wrong;
    }

    int refused() {
        return refused;
    }

    /// Runs a file in a schema of its own, up to `maxQueries` of its queries.
    void run(String file, int maxQueries) throws IOException, SQLException {
        long last = (long) queries + maxQueries;
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(
                    "CREATE SCHEMA %s; SET search_path = %s; SET statement_timeout = '1min'".formatted(schema, schema));
            for (Iterator<Script.Step> steps = Script.read(file).iterator(); steps.hasNext() && queries < last; ) {
                switch (steps.next()) {
                    case Script.Command command -> execute(statement, file, command);
                    case Script.Question question -> ask(statement, file, question);
                }
            }
            statement.execute("DROP SCHEMA " + schema + " CASCADE");
        }
    }

    private void execute(Statement statement, String file, Script.Command command) {
        try {
            statement.execute(command.sql());
            if (!command.succeeds()) {
                reportWrong(file, command, "it should have failed");
            }
        } catch (SQLException e) {
            // Like PostgreSQL and unlike SQLite, Mart keeps a view that another is built on.
            boolean harmless = command.sql().startsWith(UNIQUE_INDEX)
                    || (command.sql().startsWith("DROP VIEW") && "2BP01".equals(e.getSQLState()));
            if (command.succeeds() && !harmless) {
                reportWrong(file, command, e.getSQLState() + " " + e.getMessage());
            }
        }
    }

    private void ask(Statement statement, String file, Script.Question question) {
        queries++;
        try (ResultSet result = statement.executeQuery(question.sql())) {
            List<String> answer = Answers.of(result, question);
            if (!answer.equals(question.expected())) {
                reportWrong(file, question, "expected " + question.expected() + ", got " + answer);
            }
        } catch (SQLException e) {
            String error = e.getSQLState() + " " + e.getMessage();
            if ("XX000".equals(e.getSQLState())) {
                reportWrong(file, question, error);
            } else {
                refused++;
                out.println("refused " + describe(file, question, error));
            }
        }
    }

    private void reportWrong(String file, Script.Step step, String outcome) {
        wrong++;
        out.println("WRONG " + describe(file, step, outcome));
    }

    private static String describe(String file, Script.Step step, String outcome) {
        return (file + ": " + outcome + " | " + step.sql()).replaceAll("\\s+", " ");
    }
}
