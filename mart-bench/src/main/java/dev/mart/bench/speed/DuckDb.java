package dev.mart.bench.speed;

import static java.util.Objects.requireNonNull;

import dev.mart.bench.workload.DataFiles;
import dev.mart.cli.harness.PlainSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/// DuckDB in this process, with all its tables in memory and its default settings.
final class DuckDb {
    private DuckDb() {}

    /// Reads the rows from a database file in `folder`, which the first call makes: that is quicker than parsing them
    /// again, and keeps their order.
    static Connection load(DataFiles data, Path folder) throws SQLException, IOException {
        Path file = folder.resolve("tables.duckdb");
        if (!Files.exists(file)) {
            writeDatabase(data, file);
        }
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("ATTACH " + quoted(file) + " AS stored (READ_ONLY)");
            statement.execute("COPY FROM DATABASE stored TO memory");
            statement.execute("DETACH stored");
        }
        return connection;
    }

    private static void writeDatabase(DataFiles data, Path file) throws SQLException, IOException {
        Path draft = Files.createTempDirectory(data.folder(), "duckdb").resolve("draft.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + draft);
                Statement statement = connection.createStatement()) {
            statement.execute(PlainSql.of(data.workload().schema()));
            for (String table : data.workload().tables()) {
                statement.execute("COPY %s FROM %s (%s, HEADER false)"
                        .formatted(
                                table, quoted(data.file(table)), data.workload().copyOptions()));
            }
        }
        Files.move(draft, file);
        Files.delete(requireNonNull(draft.getParent()));
    }

    static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
