package dev.mart.bench.logic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/// A slice of SQLite's logic tests. `mart-bench/run logic` runs the rest.
class LogicTest {
    @Test
    void theFirstQueriesOfEachKindGetTheSuitesAnswers() {
        StringWriter output = new StringWriter();
        int exitCode = new CommandLine(new LogicCommand())
                .setOut(new PrintWriter(output, true))
                .execute(
                        "--queries",
                        "100",
                        "select1",
                        "select3",
                        "random/aggregates/slt_good_0",
                        "random/groupby/slt_good_0",
                        "random/select/slt_good_0",
                        "index/between/10/slt_good_0");

        assertThat(output.toString().lines())
                .hasSize(6)
                .allMatch(line -> line.contains(": 100 queries, 0 wrong, 0 refused"));
        assertThat(exitCode).isZero();
    }
}
