package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Script;
import dev.mart.cli.client.ScriptRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart sql`.
@Command(
        name = "sql",
        description = {
            "Run SQL from a flag, a file or standard input, stopping at the first error.",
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

    @Override
    public Integer call() throws IOException, SQLException {
        List<Script> scripts = new ArrayList<>();
        commands.forEach(sql -> scripts.add(new Script("-c", sql)));
        for (Path file : files) {
            checkArgument(!Files.isDirectory(file), "%s is a folder", file);
            scripts.add(Script.decode(file.toString(), Files.readAllBytes(file)));
        }
        try (Connection connection = ClientSettings.from(System.getenv()).connect()) {
            if (scripts.isEmpty()) {
                scripts.add(Script.decode("stdin", System.in.readAllBytes()));
            }
            ScriptRunner runner = new ScriptRunner(
                    connection,
                    System.in,
                    spec.commandLine().getOut(),
                    spec.commandLine().getErr());
            for (Script script : scripts) {
                runner.run(script);
            }
        }
        return 0;
    }
}
