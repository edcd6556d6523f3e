package dev.mart.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.FileLoader;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.load.TableName;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ProgressBarTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final String ERASE_LINE = "\r\u001B[K";

    @TempDir
    Path folder;

    @Test
    void aTerminalShowsABarThatFillsAndIsThenErased() throws Exception {
        assertThat(printedByLoad(true))
                .containsPattern("Scanning sales.csv \\[#+-+] +\\d+% [\\d,]+ rows")
                .containsPattern("Loading  sales.csv \\[#+-+] +\\d+% [\\d,]+ rows")
                .endsWith("[####################] 100% 100,000 rows" + ERASE_LINE);
    }

    @Test
    void aLogFileGetsNoBar() throws Exception {
        assertThat(printedByLoad(false)).isEmpty();
    }

    private String printedByLoad(boolean onTerminal) throws IOException, SQLException {
        Path path = Files.writeString(folder.resolve("sales.csv"), "id,town\n" + "1,Oslo\n".repeat(100_000));
        Ticker alwaysDue = new Ticker() {
            private long seconds;

            @Override
            public long read() {
                return TimeUnit.SECONDS.toNanos(seconds++);
            }
        };
        StringWriter err = new StringWriter();
        try (Connection connection = CLUSTER.connect();
                LoadReporter reporter = new LoadReporter(new PrintWriter(err), null, () -> onTerminal, alwaysDue)) {
            connection.setAutoCommit(false);
            new FileLoader(new JdbcDestination(connection), LoadOptions.of(Map.of()), reporter)
                    .load(TableName.parse("t"), List.of(new DataFile(path, path.toString(), ReadOptions.of(Map.of()))));
        }
        return err.toString();
    }
}
