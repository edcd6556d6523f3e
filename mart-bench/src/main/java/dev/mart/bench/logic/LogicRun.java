package dev.mart.bench.logic;

import dev.mart.cli.client.Endpoint;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/// Runs files of the suite on one server, and counts what came of their queries.
final class LogicRun {
    /// The suite's unique indexes change no answer, and Mart refuses one rather than leave it unenforced.
    private static final String UNIQUE_INDEX = "CREATE UNIQUE INDEX";

    private final Endpoint server;
    private final List<String> wrong = new ArrayList<>();
    private final List<String> failed = new ArrayList<>();
    private int queries;

    LogicRun(Endpoint server) {
        this.server = server;
    }

    int queries() {
        return queries;
    }

    /// A description of each wrong answer, each statement that did not end as it should, and each internal error.
    List<String> wrong() {
        return wrong;
    }

    /// A description of each query that was refused.
    List<String> failed() {
        return failed;
    }

    /// Runs a file in a schema of its own, up to `maxQueries` of its queries.
    void run(String file, int maxQueries) throws IOException, SQLException {
        long last = (long) queries + maxQueries;
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("CREATE SCHEMA logic; SET search_path = logic; SET statement_timeout = '1min'");
            for (Iterator<Script.Step> steps = Script.read(file).iterator(); steps.hasNext() && queries < last; ) {
                switch (steps.next()) {
                    case Script.Command command -> execute(statement, file, command);
                    case Script.Question question -> ask(statement, file, question);
                }
            }
            statement.execute("DROP SCHEMA logic CASCADE");
        }
    }

    private void execute(Statement statement, String file, Script.Command command) {
        try {
            statement.execute(command.sql());
            if (!command.succeeds()) {
                wrong.add(describe(file, command, "it should have failed"));
            }
        } catch (SQLException e) {
            // Like PostgreSQL and unlike SQLite, Mart keeps a view that another is built on.
            boolean harmless = command.sql().startsWith(UNIQUE_INDEX)
                    || (command.sql().startsWith("DROP VIEW") && "2BP01".equals(e.getSQLState()));
            if (command.succeeds() && !harmless) {
                wrong.add(describe(file, command, e.getSQLState() + " " + e.getMessage()));
            }
        }
    }

    private void ask(Statement statement, String file, Script.Question question) {
        queries++;
        try (ResultSet result = statement.executeQuery(question.sql())) {
            List<String> answer = Answers.of(result, question);
            if (!answer.equals(question.expected())) {
                wrong.add(describe(file, question, "expected " + question.expected() + ", got " + answer));
            }
        } catch (SQLException e) {
            ("XX000".equals(e.getSQLState()) ? wrong : failed)
                    .add(describe(file, question, e.getSQLState() + " " + e.getMessage()));
        }
    }

    private static String describe(String file, Script.Step step, String outcome) {
        return (file + ": " + outcome + " | " + step.sql()).replaceAll("\\s+", " ");
    }
}
