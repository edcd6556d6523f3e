package dev.mart.cli.command;

import com.google.common.base.Strings;
import dev.mart.common.error.SqlError;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/// What all commands share: flags from the environment, and failures told in a line or two. The exit code is 1 for a
/// failure and 2 for a mistake in the arguments.
public final class Commands {
    private Commands() {}

    public static CommandLine configure(CommandLine command, Map<String, String> environment) {
        return command.setDefaultValueProvider(argument -> fromEnvironment(argument, environment))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, _) -> reportMistake(mistake))
                .setExecutionExceptionHandler((failure, failed, _) -> reportFailure(failure, failed.getErr()));
    }

    private static @Nullable String fromEnvironment(ArgSpec argument, Map<String, String> environment) {
        if (argument instanceof OptionSpec option && !option.usageHelp() && !option.versionHelp()) {
            String variable =
                    "MART" + option.longestName().replaceAll("-+", "_").toUpperCase(Locale.ROOT);
            return Strings.emptyToNull(environment.get(variable));
        }
        return null;
    }

    private static int reportMistake(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        command.getErr().println("mart: " + mistake.getMessage());
        if (!command.getSubcommands().isEmpty()) {
            command.usage(command.getErr());
        } else {
            CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
            command.getErr()
                    .printf("Try \"%s --help\".%n", command.getCommandSpec().qualifiedName());
        }
        return CommandLine.ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, PrintWriter err) {
        switch (failure) {
            case SqlError error -> {
                err.println("mart: " + error.getMessage());
                Stream.of(error.detail(), error.hint()).filter(Objects::nonNull).forEach(err::println);
            }
            case NoSuchFileException missing -> err.println("mart: no such file: " + missing.getFile());
            case AccessDeniedException denied -> err.println("mart: permission denied: " + denied.getFile());
            case IOException _, UncheckedIOException _, SQLException _, IllegalArgumentException _ ->
                err.println("mart: " + failure.getMessage());
            default -> failure.printStackTrace(err);
        }
        err.flush();
        return CommandLine.ExitCode.SOFTWARE;
    }
}
