package dev.mart.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.FileLoader;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.LoadResult;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.load.TableName;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;

/// Loads files into the table `t` of a test's cluster, as `mart load` does.
final class Loads {
    private final TestCluster cluster;
    private final Path folder;
    private final StringWriter notices = new StringWriter();

    Loads(TestCluster cluster, Path folder) {
        this.cluster = cluster;
        this.folder = folder;
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    LoadResult text(String text, String options) throws IOException, SQLException {
        return load(options, file("data", text));
    }

    /// `options` are like `decimal=comma&footer=1`.
    LoadResult load(String options, Path... paths) throws IOException, SQLException {
        return loadInto("t", options, paths);
    }

    LoadResult loadInto(String table, String options, Path... paths) throws IOException, SQLException {
        Map<String, String> values = Splitter.on('&')
                .omitEmptyStrings()
                .withKeyValueSeparator(Splitter.on('=').limit(2))
                .split(options);
        List<DataFile> files = new ArrayList<>();
        for (Path path : paths) {
            files.add(new DataFile(path, path.getFileName().toString(), ReadOptions.of(values)));
        }
        try (Connection connection = cluster.endpoint().connect();
                RejectsFile rejects =
                        values.containsKey("rejects") ? new RejectsFile(folder.resolve(values.get("rejects"))) : null) {
            connection.setAutoCommit(false);
            LoadReporter reporter = new LoadReporter(new PrintWriter(notices), rejects);
            LoadResult result = new FileLoader(new JdbcDestination(connection), LoadOptions.of(values), reporter)
                    .load(TableName.parse(table), files);
            connection.commit();
            return result;
        }
    }

    /// The message and hint of a load that must fail.
    String refusal(String options, Path... paths) {
        SqlError error = Assertions.assertThrows(SqlError.class, () -> load(options, paths));
        assertThat(error.state()).isNotEqualTo(SqlState.INTERNAL_ERROR);
        return error.getMessage() + " " + Strings.nullToEmpty(error.hint());
    }

    String notices() {
        return notices.toString();
    }

    /// The columns that a load created, on one line.
    static String columns(LoadResult result) {
        return result.ddl().replaceAll("(?s)^.*?\\(\\s+|\\n\\).*", "").replaceAll("\\s+", " ");
    }
}
