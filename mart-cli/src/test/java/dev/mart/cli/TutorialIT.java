package dev.mart.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.mart.cli.harness.MartProcess;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Packaged;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the commands of docs/tutorial.md, and compares what they print with what the page shows.
class TutorialIT {
    /// Commands to run, and the output if a block of it follows.
    private static final Pattern STEP =
            Pattern.compile("```sh\n((?:(?!```).)*)```(?:\\s*```text\n(.*?)```)?", Pattern.DOTALL);

    @TempDir
    Path folder;

    @Test
    void everyStepPrintsWhatThePageShows() throws IOException {
        List<MatchResult> steps = STEP.matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .results()
                .toList();
        assertThat(steps).hasSizeGreaterThan(4);
        assertThat(steps.getFirst().group(1)).isEqualTo("mart start\n");
        Path launcher = Packaged.launcher();
        Map<String, String> variables = Map.of(
                "XDG_STATE_HOME", folder.resolve("state").toString(), "MART_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        try (MartProcess server = new MartProcess(
                launcher, variables, "start", "--data", folder.resolve("data"), "--sql-port", 0, "--http-port", 0)) {
            server.awaitReady();
            for (MatchResult step : steps.subList(1, steps.size())) {
                ProcessBuilder shell = new ProcessBuilder("sh", "-ec", step.group(1)).directory(folder.toFile());
                shell.environment().keySet().removeIf(name -> name.startsWith("MART_") || name.startsWith("PG"));
                shell.environment().putAll(variables);
                shell.environment().put("PATH", launcher.getParent() + File.pathSeparator + System.getenv("PATH"));
                assertThat(Programs.run(shell).strip())
                        .as(step.group(1))
                        .isEqualTo(Strings.nullToEmpty(step.group(2)).strip());
            }
        }
    }
}
