package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.OutputFormat;
import dev.mart.cli.client.Script;
import dev.mart.cli.client.ScriptRunner;
import dev.mart.cli.shell.Shell;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart sql`.
@Command(
        name = "sql",
        description = {
            "Open a SQL shell, or run SQL from a flag, a file or a pipe, stopping at the first error.",
            "Reads PGHOST, PGPORT, PGUSER and PGPASSWORD; without them it reaches this user's \"mart start\"."
        })
public final class SqlCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = {"-c", "--command"},
            paramLabel = "SQL",
            description = "Statements to run.")
    List<String> commands = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A file of statements, run after those of -c.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|csv|json",
            description = "How to print rows; a table by default.")
    OutputFormat output = OutputFormat.TABLE;

    @Option(names = "--timing", description = "Print how long each statement took, as the shell does.")
    boolean timing;

    @Override
    public Integer call() throws IOException, SQLException {
        List<Script> scripts = new ArrayList<>();
        commands.forEach(sql -> scripts.add(new Script("-c", sql)));
        for (Path file : files) {
            checkArgument(!Files.isDirectory(file), "%s is a folder", file);
            scripts.add(Script.decode(file.toString(), Files.readAllBytes(file)));
        }
        ClientSettings settings = ClientSettings.from(System.getenv());
        try (Connection connection = settings.connect()) {
            if (scripts.isEmpty()
                    && Optional.ofNullable(System.console())
                            .filter(Console::isTerminal)
                            .isPresent()) {
                try (Terminal terminal = TerminalBuilder.terminal()) {
                    terminal.writer()
                            .println("Connected to " + settings.sql()
                                    + ". End statements with a semicolon; \\? gives help.");
                    new Shell(
                                    terminal,
                                    connection,
                                    output,
                                    ClientSettings.stateFolder(System.getenv()).resolve("history"))
                            .run();
                }
                return 0;
            }
            if (scripts.isEmpty()) {
                scripts.add(Script.decode("stdin", System.in.readAllBytes()));
            }
            // Not System.out, which would hide that the reader of a pipe has gone, and might not write UTF-8.
            PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
            ScriptRunner runner = new ScriptRunner(
                    connection, System.in, out, spec.commandLine().getErr());
            runner.setFormat(output);
            runner.setTiming(timing);
            for (Script script : scripts) {
                runner.run(script);
            }
        }
        return 0;
    }
}
