package dev.mart.bench.workload;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.postgresql.PGConnection;

/// A workload's rows in files, so that every engine loads the same bytes and no load's time includes making them.
public record DataFiles(Workload workload, Path folder) {
    private static final int COPY_BUFFER_BYTES = 1 << 18;

    /// A table's file, which is written if it is not there yet.
    public Path file(String table) throws IOException {
        Path file = Files.createDirectories(folder).resolve(table + ".csv");
        if (!Files.exists(file)) {
            Path draft = folder.resolve(table + ".draft");
            try (OutputStream out = Files.newOutputStream(draft)) {
                workload.write(table, out);
            }
            Files.move(draft, file);
        }
        return file;
    }

    /// Makes the tables by `schema` and fills them over the PostgreSQL protocol. Gives the time of the COPYs alone.
    public Duration load(Connection connection, String schema) throws IOException, SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(schema);
        }
        Stopwatch time = Stopwatch.createUnstarted();
        for (String table : workload.tables()) {
            try (InputStream rows = Files.newInputStream(file(table))) {
                time.start();
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn(
                                "COPY %s FROM STDIN (%s)".formatted(table, workload.copyOptions()),
                                rows,
                                COPY_BUFFER_BYTES);
                time.stop();
            }
        }
        return time.elapsed();
    }
}
