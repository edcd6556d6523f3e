package dev.mart.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.mart.cli.command.Commands;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
    /// A line of help that is a command, up to its redirection or the remark beside it.
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^  (?:\\w+=\\S+ )*mart (.*?)(?: > .*|  .*)?$");

    private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

    @Test
    void everyCommandHasExamplesThatItAccepts() {
        CommandLine mart = new CommandLine(Mart.class);
        for (CommandLine command :
                Iterables.concat(List.of(mart), mart.getSubcommands().values())) {
            List<String> examples = EXAMPLE.matcher(command.getUsageMessage().replaceAll("\\\\\\n +", ""))
                    .results()
                    .map(example -> example.group(1))
                    .toList();
            assertThat(examples).as(command.getCommandName()).isNotEmpty();
            for (String example : examples) {
                String[] words =
                        WORD.matcher(example).results().map(MatchResult::group).toArray(String[]::new);
                CommandLine.ParseResult parsed = Commands.configure(new CommandLine(Mart.class), Map.of())
                        .parseArgs(words);
                assertThat(command.getCommandName())
                        .as(example)
                        .isIn("mart", "help", parsed.subcommand().commandSpec().name());
            }
        }
    }
}
