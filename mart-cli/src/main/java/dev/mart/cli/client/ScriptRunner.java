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
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/// Runs scripts statement by statement, and prints what each gives.
public final class ScriptRunner {
    private static final Pattern FIRST_WORD = Pattern.compile(Script.COMMENTS + "\\(*+(\\w+)", Pattern.DOTALL);
    private static final Pattern FROM_STDIN = Pattern.compile("(?i)\\bFROM\\s+STDIN\\b");
    private static final Pattern TO_STDOUT = Pattern.compile("(?i)\\bTO\\s+STDOUT\\b");
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE");

    private final BaseConnection connection;
    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private OutputFormat format = OutputFormat.TABLE;
    private boolean timing;
    private volatile boolean cancelled;

    /// `in` feeds `COPY ... FROM STDIN`. `err` takes the server's notices, and all else that would spoil CSV or JSON.
    public ScriptRunner(Connection connection, InputStream in, PrintWriter out, PrintWriter err) throws SQLException {
        this.connection = connection.unwrap(BaseConnection.class);
        this.in = in;
        this.out = out;
        this.err = err;
    }

    public void setFormat(OutputFormat format) {
        this.format = format;
    }

    public boolean isTiming() {
        return timing;
    }

    public void setTiming(boolean timing) {
        this.timing = timing;
    }

    /// Stops at the first statement that fails, with an exception that names its line if the script has a source.
    public void run(Script script) throws SQLException, IOException {
        cancelled = false;
        for (Command command : script.commands()) {
            long start = System.nanoTime();
            try {
                run(command.sql());
            } catch (PSQLException e) {
                String place = script.source().isEmpty() ? "" : script.source() + ":" + lineOf(e, command) + ": ";
                throw new SQLException(place + describe(e), e.getSQLState(), e);
            } finally {
                out.flush();
            }
            checkOutput();
            if (timing) {
                err.printf(Locale.ROOT, "Time: %.1f ms%n", (System.nanoTime() - start) / 1e6)
                        .flush();
            }
        }
    }

    /// Stops the running statement and the rest of its script. Any thread may call it.
    public void cancel() throws SQLException {
        cancelled = true;
        connection.cancelQuery();
    }

    private void run(String sql) throws SQLException, IOException {
        checkWanted();
        Matcher firstWord = FIRST_WORD.matcher(sql);
        String verb = firstWord.lookingAt() ? firstWord.group(1).toUpperCase(Locale.ROOT) : "";
        CopyManager copy = connection.getCopyAPI();
        if (verb.equals("COPY") && TO_STDOUT.matcher(sql).find()) {
            copy.copyOut(sql, out);
        } else if (verb.equals("COPY") && FROM_STDIN.matcher(sql).find()) {
            printTag("COPY " + copy.copyIn(sql, in));
            printNotices(connection.getWarnings());
            connection.clearWarnings();
        } else if (QUERIES.contains(verb) && connection.getTransactionState() == TransactionState.IDLE) {
            executeInTransaction(sql);
        } else {
            execute(sql);
        }
    }

    /// Only then does the driver fetch a page at a time.
    private void executeInTransaction(String sql) throws SQLException, IOException {
        connection.setAutoCommit(false);
        try {
            execute(sql);
            connection.commit();
        } finally {
            if (!connection.isClosed()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        }
    }

    private void execute(String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(ResultPrinter.PAGE_ROWS);
            Answer answer = Answer.to(sql, statement);
            if (answer.rows() != null) {
                ResultPrinter.print(answer.rows(), format, out, this::checkWanted);
            } else if (answer.tag() != null) {
                printTag(answer.tag());
            }
            printNotices(statement.getWarnings());
        }
    }

    private void checkWanted() throws SQLException, IOException {
        checkOutput();
        if (cancelled) {
            throw new PSQLException("ERROR: canceling statement due to user request", PSQLState.QUERY_CANCELED);
        }
    }

    private void checkOutput() throws IOException {
        if (out.checkError()) {
            throw new IOException("cannot write the output");
        }
    }

    private void printTag(String tag) {
        (format == OutputFormat.TABLE ? out : err).println(tag);
    }

    private void printNotices(@Nullable SQLWarning first) {
        for (SQLWarning notice = first; notice != null; notice = notice.getNextWarning()) {
            err.println("NOTICE: " + notice.getMessage());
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
