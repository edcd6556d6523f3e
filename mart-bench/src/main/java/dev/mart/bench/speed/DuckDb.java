package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.harness.PlainSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/// DuckDB in this process, with its default settings.
final class DuckDb {
    private DuckDb() {}

    /// Holds all tables in memory. It reads them from a database file in `folder`, which the first call makes: that is
    /// quicker than parsing them again, and keeps their order.
    static Connection load(DataFiles data, Path folder) throws SQLException, IOException {
        Path file = database(data, folder);
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("ATTACH " + quoted(file) + " AS stored (READ_ONLY)");
            statement.execute("COPY FROM DATABASE stored TO memory");
            statement.execute("DETACH stored");
        }
        return connection;
    }

    /// Works on the database file in `folder`, with no more than `memory`, such as 512m.
    static Connection open(DataFiles data, Path folder, String memory) throws SQLException, IOException {
        Properties settings = new Properties();
        settings.setProperty("duckdb.read_only", "true");
        settings.setProperty("memory_limit", memory + "iB");
        return DriverManager.getConnection("jdbc:duckdb:" + database(data, folder), settings);
    }

    /// The database file in `folder`, which is written if it is not there yet.
    static Path database(DataFiles data, Path folder) throws SQLException, IOException {
        Path file = Files.createDirectories(folder).resolve("tables.duckdb");
        if (!Files.exists(file)) {
            writeDatabase(data, file);
        }
        return file;
    }

    static String copyFromCsv(Workload workload, String table, Path file) {
        return "COPY %s FROM %s (%s, HEADER false)".formatted(table, quoted(file), workload.copyOptions());
    }

    private static void writeDatabase(DataFiles data, Path file) throws SQLException, IOException {
        Path draft = Files.createTempDirectory(file.getParent(), "duckdb").resolve("draft.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + draft);
                Statement statement = connection.createStatement()) {
            statement.execute(PlainSql.of(data.workload().schema()));
            for (String table : data.workload().tables()) {
                statement.execute(copyFromCsv(data.workload(), table, data.file(table)));
            }
        }
        Files.move(draft, file);
        Files.delete(requireNonNull(draft.getParent()));
    }

    /// The values of a query's one row, as text. The connection may also be Mart's.
    static List<String> onlyRow(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            checkState(row.next(), "no row came of %s", query);
            List<String> values = new ArrayList<>();
            while (values.size() < row.getMetaData().getColumnCount()) {
                values.add(row.getString(values.size() + 1));
            }
            return values;
        }
    }

    static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
