package dev.mart.cli.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Every kind of Parquet page gives the rows that DuckDB reads from it.
class ParquetPagesTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    /// Each column comes with few values and with many, and with NULLs that are scattered or in long runs.
    private static final String ROWS = """
        SELECT n::int AS n, 7 AS same, NULL::int AS nothing, NULL::text AS no_text,
            CASE WHEN n % 3 > 0 THEN n % 11 - 5 END::smallint AS few,
            CASE WHEN n // 5000 % 2 = 0 THEN n * 7919 % 3001 END::int AS more,
            CASE WHEN n % 2 = 0 THEN -2147483648 + n ELSE 2147483647 - n END::int AS far_apart,
            CASE WHEN n % 13 > 0 THEN n * n * n * (n // 10000) END::bigint AS growing,
            CASE WHEN n % 3 > 0 THEN n % 4 = 0 END AS flag,
            CASE WHEN n % 5 > 0 THEN n / 8 END::double AS ratio, (n % 9 / 4)::float AS share,
            CASE WHEN n % 7 > 0 THEN n % 50 * 0.25 - 3 END::decimal(9,2) AS price, (n * 1.001)::decimal(18,3) AS total,
            CASE WHEN n % 7 > 0 THEN n % 50 * 1e20 END::decimal(30,1) AS huge,
            CASE WHEN n % 9 > 0 THEN DATE '1969-12-01' + (n % 90)::int END AS day,
            CASE WHEN n % 4 > 0 THEN repeat('é', n % 6) END AS word, repeat('long', 40 + n % 3) AS long_word,
            CASE WHEN n % 6 > 0 THEN 'name ' || n END AS name,
            CASE WHEN n < 12000 THEN 'a' || n % 3 ELSE 'b' || n END AS changing
        FROM range(25000) AS r(n)
        """;

    @TempDir
    Path folder;

    private Loads loads;

    @BeforeEach
    void prepare() {
        loads = new Loads(CLUSTER, folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION snappy",
                "COMPRESSION uncompressed, ROW_GROUP_SIZE 4096",
                "COMPRESSION zstd, DICTIONARY_SIZE_LIMIT 1",
                "PARQUET_VERSION v2, ROW_GROUP_SIZE 10240"
            })
    void pagesThatDuckDbWrites(String options) throws Exception {
        Path file = duckDbFile(ROWS, options);
        loads.load("fragment-by=n", file);
        assertThat(loadedRows()).isEqualTo(rowsOf(file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"first-version", "second-version", "deltas"})
    void pagesThatArrowWrites(String name) throws Exception {
        Path file = arrowFile(name);
        loads.load("", file);
        assertThat(loadedRows()).hasSize(300).isEqualTo(rowsOf(file));
    }

    @Test
    void aPageThatDoesNotMatchItsChecksumIsRefused() throws Exception {
        Path file = arrowFile("first-version");
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("name 222", "name 223"), ISO_8859_1);
        assertThat(loads.refusal("", file)).contains("a page does not match its checksum");
    }

    @Test
    void rowsThatShareALongTextAreSentAFewAtATime() throws Exception {
        Path file = duckDbFile(
                "SELECT n::int AS n, repeat('x', 10000 + n % 2) AS note FROM range(6000) AS r(n)",
                "COMPRESSION snappy");

        loads.load("", file);

        CLUSTER.assertQuery("SELECT count(DISTINCT n), sum(length(note)), sum(n * (length(note) - 10000)) FROM t")
                .containsExactly("6000|60003000|9000000");
    }

    /// No checksum covers the headers, so some damage cannot be noticed.
    @ParameterizedTest
    @ValueSource(strings = {"first-version", "second-version", "deltas"})
    void damageAnywhereIsBlamedOnTheFileAndLoadsAllRowsOrNone(String name) throws Exception {
        Path file = arrowFile(name);
        loads.load("", file);
        byte[] sound = Files.readAllBytes(file);
        int loaded = 1;
        int refused = 0;
        for (int place = 0; place < sound.length; place += 61) {
            byte[] damaged = sound.clone();
            damaged[place] ^= (byte) (1 << (place % Byte.SIZE));
            try {
                loads.load("format=parquet", Files.write(file, damaged));
                loaded++;
            } catch (SqlError e) {
                assertThat(e.state()).as("byte %d", place).isNotEqualTo(SqlState.INTERNAL_ERROR);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(loaded / 2);
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM t")).isEqualTo(300L * loaded);
    }

    private Path duckDbFile(String query, String options) throws SQLException {
        Path file = folder.resolve("written.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(query, file, options));
        }
        return file;
    }

    private Path arrowFile(String name) throws IOException {
        return Files.write(
                folder.resolve(name), Resources.toByteArray(Resources.getResource("parquet/" + name + ".parquet")));
    }

    private static List<String> loadedRows() throws SQLException {
        return rows(CLUSTER.connection(), "t");
    }

    private static List<String> rowsOf(Path file) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            return rows(duck, "read_parquet('" + file + "')");
        }
    }

    private static List<String> rows(Connection connection, String table) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table + " ORDER BY n")) {
            Object[] values = new Object[result.getMetaData().getColumnCount()];
            while (result.next()) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = result.getObject(i + 1);
                }
                rows.add(Arrays.toString(values));
            }
        }
        return rows;
    }
}
