package dev.mart.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the benchmarks at a tiny scale through the checkout's launcher, for their answers and not their times.
class BenchIT {
    @TempDir
    Path folder;

    private String bench(String arguments) {
        List<String> all = new ArrayList<>(Splitter.on(' ').splitToList(arguments));
        all.addAll(List.of(
                "--folder",
                folder.toString(),
                "--launcher",
                Path.of("../mart").toAbsolutePath().toString()));
        StringWriter output = new StringWriter();
        PrintWriter out = new PrintWriter(output, true);
        assertThat(Bench.commandLine().setOut(out).setErr(out).execute(all.toArray(String[]::new)))
                .as(output::toString)
                .isZero();
        return output.toString();
    }

    @Test
    void starSchemaAnswersAreDuckDbs() {
        assertThat(bench("ssb --scale 0.05 --warm-ups 1 --rounds 2 --seed 1"))
                .contains("39 answers agreed", "geometric mean");
    }

    @Test
    void oneJoinGivesTheSameAnswerByEachStrategy() {
        assertThat(bench("joins --scale 0.01 --rounds 1")).contains("| map-side", "| co-located", "| reduce-side");
    }

    @Test
    void aShortFaultRunLosesNothing() {
        assertThat(bench("faults --faults 4 --kinds kill-worker,kill-leader,kill-zookeeper,drain-and-add --seed 1"))
                .contains("none lost");
    }
}
