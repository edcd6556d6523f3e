package dev.mart.cli.client;

import dev.mart.cli.client.Script.Command;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;

/// Runs scripts statement by statement, and prints what each gives.
public final class ScriptRunner {
    private static final String COMMENTS = "(?:\\s|--[^\\n]*+|/\\*.*?\\*/)*+";
    private static final Pattern FIRST_WORD = Pattern.compile(COMMENTS + "(\\w+)", Pattern.DOTALL);
    private static final Pattern FROM_STDIN = Pattern.compile("(?i)\\bFROM\\s+STDIN\\b");
    private static final Pattern TO_STDOUT = Pattern.compile("(?i)\\bTO\\s+STDOUT\\b");
    private static final Set<String> COUNTS_ROWS = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

    private final Connection connection;
    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;

    /// `in` feeds `COPY ... FROM STDIN`, and `err` takes the server's notices.
    public ScriptRunner(Connection connection, InputStream in, PrintWriter out, PrintWriter err) {
        this.connection = connection;
        this.in = in;
        this.out = out;
        this.err = err;
    }

    /// Stops at the first statement that fails, with an exception that names its line.
    public void run(Script script) throws SQLException, IOException {
        for (Command command : script.commands()) {
            try {
                run(command.sql());
            } catch (PSQLException e) {
                throw new SQLException(
                        "%s:%d: %s".formatted(script.source(), lineOf(e, command), describe(e)), e.getSQLState(), e);
            } finally {
                out.flush();
            }
        }
    }

    private void run(String sql) throws SQLException, IOException {
        Matcher firstWord = FIRST_WORD.matcher(sql);
        String verb = firstWord.lookingAt() ? firstWord.group(1).toUpperCase(Locale.ROOT) : "";
        CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
        if (verb.equals("COPY") && TO_STDOUT.matcher(sql).find()) {
            copy.copyOut(sql, out);
        } else if (verb.equals("COPY") && FROM_STDIN.matcher(sql).find()) {
            out.println("COPY " + copy.copyIn(sql, in));
        } else {
            execute(sql, verb);
        }
    }

    private void execute(String sql, String verb) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            if (statement.execute(sql)) {
                QueryResult result = QueryResult.read(statement.getResultSet());
                result.aligned().forEach(out::println);
                out.printf("(%d %s)%n%n", result.rows().size(), result.rows().size() == 1 ? "row" : "rows");
            } else if (!verb.isEmpty()) {
                out.println(COUNTS_ROWS.contains(verb) ? verb + " " + statement.getLargeUpdateCount() : verb);
            }
            for (SQLWarning notice = statement.getWarnings(); notice != null; notice = notice.getNextWarning()) {
                err.println("NOTICE: " + notice.getMessage());
            }
        }
    }

    private static int lineOf(PSQLException failure, Command command) {
        int position = failure.getServerErrorMessage() == null
                ? 0
                : failure.getServerErrorMessage().getPosition();
        return command.line()
                + (int) command.sql()
                        .codePoints()
                        .limit(position)
                        .filter(c -> c == '\n')
                        .count();
    }

    private static String describe(PSQLException failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^ERROR:", "ERROR " + failure.getSQLState() + ":");
    }
}
