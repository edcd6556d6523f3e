package dev.mart.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.mart.cli.command.BackupCommand;
import dev.mart.cli.command.Commands;
import dev.mart.cli.command.DemoCommand;
import dev.mart.cli.command.LoadCommand;
import dev.mart.cli.command.NamingCommand;
import dev.mart.cli.command.NodeCommand;
import dev.mart.cli.command.RestoreCommand;
import dev.mart.cli.command.SqlCommand;
import dev.mart.cli.command.StartCommand;
import dev.mart.cli.command.WorkerCommand;
import dev.mart.cli.command.ZooKeeperCommand;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The `mart` command.
@Command(
        name = "mart",
        description = "Mart, a data mart server for star schemas that speaks the PostgreSQL protocol.",
        resourceBundle = "dev.mart.cli.examples",
        mixinStandardHelpOptions = true,
        versionProvider = Mart.Version.class,
        sortOptions = false,
        usageHelpAutoWidth = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            StartCommand.class,
            LoadCommand.class,
            SqlCommand.class,
            NodeCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ZooKeeperCommand.class,
            NamingCommand.class,
            WorkerCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Mart {
    private Mart() {}

    public static void main(String[] arguments) {
        System.exit(
                Commands.configure(new CommandLine(new Mart()), System.getenv()).execute(arguments));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            return new String[] {
                "mart "
                        + Resources.toString(Resources.getResource(Mart.class, "version.txt"), UTF_8)
                                .strip()
            };
        }
    }
}
