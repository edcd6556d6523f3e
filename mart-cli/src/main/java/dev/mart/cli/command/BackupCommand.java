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

/// `mart backup`.
@Command(name = "backup", description = "Copy one version of the whole database to a folder, while it stays in use.")
public final class BackupCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "DIR",
            description =
                    "A folder on the naming node's host. If it holds an earlier backup, only what is new is copied.")
    Path folder;

    @Override
    public Integer call() throws IOException {
        AdminClient.Copied copied = new AdminClient(ClientSettings.from(System.getenv()))
                .backup(folder.toAbsolutePath().normalize());
        spec.commandLine().getOut().println("Backed up " + copied);
        return 0;
    }
}
