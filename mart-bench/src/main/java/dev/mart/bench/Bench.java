package dev.mart.bench;

import dev.mart.bench.faults.FaultsCommand;
import dev.mart.bench.logic.LogicCommand;
import dev.mart.bench.sharing.SharingCommand;
import dev.mart.bench.speed.ClientsCommand;
import dev.mart.bench.speed.CommitsCommand;
import dev.mart.bench.speed.ConcurrentCommand;
import dev.mart.bench.speed.ConsoleCommand;
import dev.mart.bench.speed.DashboardCommand;
import dev.mart.bench.speed.FilesCommand;
import dev.mart.bench.speed.HeavyCommand;
import dev.mart.bench.speed.ImportsCommand;
import dev.mart.bench.speed.JoinsCommand;
import dev.mart.bench.speed.LoadMemoryCommand;
import dev.mart.bench.speed.LoadingCommand;
import dev.mart.bench.speed.RaggedCommand;
import dev.mart.bench.speed.RestartCommand;
import dev.mart.bench.speed.ScalingCommand;
import dev.mart.bench.speed.SpreadCommand;
import dev.mart.bench.speed.SsbCommand;
import dev.mart.bench.speed.TpchCommand;
import dev.mart.cli.command.Commands;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The `mart-bench/run` command.
@Command(
        name = "mart-bench/run",
        description = "Measures a real Mart process beside other engines, and checks every answer.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        usageHelpAutoWidth = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            SsbCommand.class,
            DashboardCommand.class,
            HeavyCommand.class,
            RaggedCommand.class,
            TpchCommand.class,
            ConcurrentCommand.class,
            RestartCommand.class,
            JoinsCommand.class,
            LoadingCommand.class,
            FilesCommand.class,
            ImportsCommand.class,
            LoadMemoryCommand.class,
            CommitsCommand.class,
            ScalingCommand.class,
            SpreadCommand.class,
            ClientsCommand.class,
            ConsoleCommand.class,
            SharingCommand.class,
            LogicCommand.class,
            FaultsCommand.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return Commands.configure(new CommandLine(new Bench()), Map.of());
    }
}
