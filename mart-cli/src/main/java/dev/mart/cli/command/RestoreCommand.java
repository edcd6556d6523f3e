package dev.mart.cli.command;

import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `mart restore`.
@Command(name = "restore", description = "Fill a cluster that has no tables from a backup. It may be of any size.")
public final class RestoreCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The backup's folder, on the naming node's host.")
    Path folder;

    @Override
    public Integer call() throws IOException {
        AdminClient.Copied copied = new AdminClient(ClientSettings.from(System.getenv()))
                .restore(folder.toAbsolutePath().normalize());
        spec.commandLine().getOut().println("Restored " + copied);
        return 0;
    }
}
