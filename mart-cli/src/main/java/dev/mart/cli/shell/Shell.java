package dev.mart.cli.shell;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import dev.mart.cli.client.OutputFormat;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.client.Script;
import dev.mart.cli.client.ScriptRunner;
import dev.mart.common.error.SqlError;
import dev.mart.server.auth.PrivateFile;
import dev.mart.server.load.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.postgresql.core.BaseConnection;

/// Reads statements from a terminal and runs them, until the user leaves.
public final class Shell {
    private static final String HELP = """
        \\d                      list the tables and views
        \\d TABLE                list the columns of one
        \\output table|csv|json  choose how rows are printed
        \\timing                 turn the timing of statements off or on
        \\q                      leave, as Ctrl-D does
        Tab completes names, Ctrl-R searches the history, and Ctrl-C cancels a statement.\
        """;

    /// Statements that may hold a password stay out of the history.
    private static final Pattern SECRET = Pattern.compile("(?i)password|jdbc:");

    private final Terminal terminal;
    private final BaseConnection connection;
    private final ScriptRunner runner;
    private final NameCompleter completer;
    private final LineReader reader;

    public Shell(Terminal terminal, Connection connection, OutputFormat format, Path historyFile) throws SQLException {
        this.terminal = terminal;
        this.connection = connection.unwrap(BaseConnection.class);
        runner = new ScriptRunner(connection, terminal.input(), terminal.writer(), terminal.writer());
        runner.setFormat(format);
        runner.setTiming(true);
        completer = new NameCompleter(connection);
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("mart")
                .parser(new StatementParser())
                .completer(completer)
                .history(new DefaultHistory() {
                    @Override
                    public void add(Instant time, String line) {
                        if (!SECRET.matcher(line).find()) {
                            super.add(time, line);
                        }
                    }
                })
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P ")
                .build();
        keepHistoryIn(historyFile);
    }

    private void keepHistoryIn(Path file) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            if (Files.notExists(file)) {
                PrivateFile.write(file, "");
            }
            reader.setVariable(LineReader.HISTORY_FILE, file);
        } catch (IOException e) {
            print("The history will not be kept, as " + file + " cannot be written.");
        }
    }

    /// Fails only if the connection is lost.
    public void run() throws SQLException, IOException {
        terminal.handle(Terminal.Signal.INT, _ -> cancel());
        while (true) {
            try {
                if (!execute(reader.readLine(prompt()).strip())) {
                    return;
                }
            } catch (UserInterruptException e) {
                // Ctrl-C at the prompt drops what was typed.
            } catch (EndOfFileException e) {
                return;
            } catch (SqlError e) {
                print(e.getMessage());
            } catch (SQLException e) {
                if (connection.isClosed()) {
                    throw e;
                }
                print(String.valueOf(e.getMessage()));
            }
        }
    }

    /// As in psql, a mark tells an open transaction from a failed one.
    private String prompt() {
        return switch (connection.getTransactionState()) {
            case IDLE -> "mart> ";
            case OPEN -> "mart*> ";
            case FAILED -> "mart!> ";
        };
    }

    /// Returns false to leave.
    private boolean execute(String input) throws SQLException, IOException {
        if (!StatementParser.isCommand(input)) {
            completer.forget();
            runner.run(new Script("", input));
            return true;
        }
        List<String> words = Splitter.on(CharMatcher.whitespace())
                .limit(2)
                .trimResults()
                .splitToList(CharMatcher.is(';').trimTrailingFrom(input));
        String argument = words.size() > 1 ? words.getLast() : "";
        switch (Ascii.toLowerCase(words.getFirst())) {
            case "\\q", "exit", "quit" -> {
                return false;
            }
            case "\\d", "\\dt" -> describe(argument);
            case "\\timing" -> {
                runner.setTiming(argument.isEmpty() ? !runner.isTiming() : argument.equals("on"));
                print("Timing is " + (runner.isTiming() ? "on." : "off."));
            }
            case "\\output" ->
                Enums.getIfPresent(OutputFormat.class, Ascii.toUpperCase(argument))
                        .toJavaUtil()
                        .ifPresentOrElse(runner::setFormat, () -> print("The formats are table, csv and json."));
            default -> print(HELP);
        }
        return true;
    }

    private void describe(String table) throws SQLException {
        QueryResult result =
                table.isEmpty() ? Names.relations(connection) : Names.columnsOf(connection, TableName.parse(table));
        print(
                !result.rows().isEmpty()
                        ? String.join("\n", result.aligned())
                        : table.isEmpty() ? "There are no tables." : "There is no table " + table + ".");
    }

    private void cancel() {
        try {
            runner.cancel();
        } catch (SQLException e) {
            print("Could not cancel: " + e.getMessage());
        }
    }

    private void print(String text) {
        terminal.writer().println(text);
        terminal.flush();
    }
}
