package dev.mart.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import dev.mart.server.load.LoadResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Parquet files that DuckDB writes, and workbooks.
class TypedFilesTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @TempDir
    Path folder;

    private Loads loads;

    @BeforeEach
    void prepare() {
        loads = new Loads(CLUSTER, folder);
    }

    private Path parquet(String query, String codec) throws SQLException {
        Path file = folder.resolve(codec + ".parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (%s) TO '%s' (FORMAT parquet, COMPRESSION %s, ROW_GROUP_SIZE 2048)"
                    .formatted(query, file, codec));
        }
        return file;
    }

    @Test
    void parquetKeepsItsTypes() throws Exception {
        Path file = parquet("""
            SELECT true AS b, (-5)::tinyint AS i, 4294967295::uinteger AS u, 18446744073709551615::ubigint AS w, 1.234::decimal(9,3) AS d,
                1e-10::double AS f, 0.1::float AS r, '1.234' AS s, DATE '2024-01-31' AS day, TIME '10:00' AS clock,
                TIMESTAMP '1960-01-31 10:00' AS ts, TIMESTAMPTZ '2024-01-31 10:00:00.5+01' AS tz, INTERVAL '1 month 2 days 3 seconds' AS span,
                '00000000-0000-0000-0000-00000000000a'::uuid AS id, 'nan'::double AS nan, NULL::bigint AS nothing
            """, "snappy");
        assertThat(Loads.columns(loads.load("", file)))
                .isEqualTo(
                        "b boolean, i integer, u bigint, w numeric(20,0), d numeric(9,3), f double precision, r real,"
                                + " s text, day date, clock time, ts timestamp, tz timestamp with time zone, span"
                                + " interval, id text, nan double precision, nothing bigint");
        // With a word for NULL, each value goes by way of its text.
        assertThat(loads.load("null=none&no-label=true", file).rows()).isOne();
        CLUSTER.execute("SET TIME ZONE 'UTC'");
        CLUSTER.assertQuery("SELECT DISTINCT * FROM t")
                .containsExactly(
                        "t|-5|4294967295|18446744073709551615|1.234|1e-10|0.1|1.234|2024-01-31|10:00:00|1960-01-31"
                                + " 10:00:00|2024-01-31 09:00:00.5+00|1 mon 2 days"
                                + " 00:00:03|00000000-0000-0000-0000-00000000000a|NaN|NULL");
    }

    @Test
    void parquetOfEveryCodecAndManyRowGroups() throws Exception {
        for (String codec : List.of("zstd", "gzip", "lz4_raw")) {
            loads.load("", parquet("SELECT range AS n, nullif(range % 3, 0)::text AS s FROM range(10000)", codec));
        }
        CLUSTER.assertQuery("SELECT count(*), sum(n), count(s) FROM t").containsExactly("30000|149985000|19998");
    }

    @Test
    void parquetValuesAtTheEdgesOfTheirTypes() throws Exception {
        loads.load("", parquet("""
            SELECT * FROM (VALUES
            (1, 'infinity'::date, '-infinity'::timestamp, TIMESTAMP_NS '1969-12-31 23:59:59.1234567', TIMESTAMP_MS '2024-01-31 10:00:00.5',
            -1234567890123456789012.5::decimal(30,1), 'Köln'),
            (2, DATE '0001-01-01', NULL, NULL, NULL, NULL, '')) AS v(n, day, ts, nanos, millis, wide, s)
            """, "snappy"));
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY 1")
                .containsExactly(
                        "1|infinity|-infinity|1969-12-31 23:59:59.123457|2024-01-31"
                                + " 10:00:00.5|-1234567890123456789012.5|Köln",
                        "2|0001-01-01|NULL|NULL|NULL|NULL|(empty)");
    }

    @Test
    void parquetValuesThatDoNotFitAreKeptAside() throws Exception {
        CLUSTER.execute("CREATE TABLE t (n smallint, price numeric(9,1), code varchar(2) NOT NULL) FRAGMENT BY (n)");
        Path file = parquet("""
            SELECT range AS n, if(range = 5, 0.25, 0.5)::decimal(4,2) AS price, CASE range WHEN 7 THEN 'abc' WHEN 9 THEN NULL ELSE 'ä' END AS code
            FROM range(32770)
            """, "snappy");
        assertThat(loads.refusal("", file))
                .startsWith("snappy.parquet, line 6: column \"price\": \"0.25\" would be rounded");
        assertThat(loads.load("rejects=r.csv", file)).isEqualTo(new LoadResult(null, 32_765, 5, List.of()));
        CLUSTER.assertQuery("SELECT sum(n), sum(price), min(code) FROM t").containsExactly("536854507|16382.5|ä");
        assertThat(Files.readAllLines(folder.resolve("r.csv")).getLast())
                .startsWith("snappy.parquet,32770,")
                .endsWith(",32769,0.50,ä");
    }

    /// Full segments hand their arrays on to later ones, which must show nothing of them.
    @Test
    void aLongLoadKeepsEveryValueAndEveryNull() throws Exception {
        String rows = """
            SELECT n, CASE WHEN n % 7 > 0 OR n > 150000 THEN n * 3 END AS a, CASE WHEN n % 5 > 0 THEN repeat('é', (n % 11)::int) END AS s,
            CASE WHEN n % 3 > 0 THEN (n * 0.25)::decimal(12,2) END AS d FROM generate_series(1, 270000) AS g(n)
            """;
        loads.load("", parquet(rows, "snappy"));
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM t")).isEqualTo(270_000);
        CLUSTER.assertQuery(rows + " EXCEPT SELECT * FROM t").isEmpty();
    }

    @Test
    void nestedOrDamagedParquetIsRefused() throws Exception {
        Path file = parquet("SELECT [1, 2] AS list", "snappy");
        assertThat(loads.refusal("", file)).contains("nested column \"list\"");
        assertThat(loads.refusal("", Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60))))
                .contains("damaged or cut short");
    }

    @Test
    void aSheetIsReadAsItIsShown() throws Exception {
        Path file = workbook(book -> {
            book.newWorksheet("Notes").value(0, 0, "Exported on Monday");
            Worksheet sheet = book.newWorksheet("Sales");
            sheet.value(0, 1, "Sales by day");
            List<String> names = List.of("Zip", "Day", "At", "Clock", "Amount", "Paid");
            IntStream.range(0, names.size()).forEach(column -> sheet.value(2, column + 1, names.get(column)));
            sheet.value(3, 1, 1067);
            sheet.style(3, 1).format("00000").set();
            sheet.value(3, 2, LocalDate.of(2024, 1, 31));
            sheet.style(3, 2).format("dd/mm/yy").set();
            sheet.value(3, 3, LocalDateTime.of(2024, 1, 31, 10, 20, 30));
            sheet.style(3, 3).format("yyyy-mm-dd h:mm").set();
            sheet.value(3, 4, 0.75);
            sheet.style(3, 4).format("h:mm AM/PM").set();
            sheet.value(3, 5, 0.1 + 0.2);
            sheet.style(3, 5).format("#,##0.00 \"days\";[Red]-0").set();
            sheet.value(3, 6, true);
            sheet.value(5, 1, "20095");
            sheet.value(5, 5, "1.234,50");
        });
        assertThat(Loads.columns(loads.load("", file)))
                .isEqualTo("zip text, day date, at timestamp, clock time, amount numeric(18,2), paid boolean");
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY 1")
                .containsExactly(
                        "01067|2024-01-31|2024-01-31 10:20:30|18:00:00|0.30|t", "20095|NULL|NULL|NULL|1234.50|NULL");
    }

    @Test
    void codesKeepTheZerosAndHyphensOfTheirFormat() throws Exception {
        Path file = workbook(book -> {
            Worksheet sheet = book.newWorksheet("People");
            sheet.value(0, 0, "zip");
            sheet.value(0, 1, "id");
            sheet.value(1, 0, 21_340_042);
            sheet.style(1, 0).format("00000\\-0000").set();
            sheet.value(1, 1, 1_023_456);
            sheet.style(1, 1).format("000-00-0000").set();
        });
        assertThat(Loads.columns(loads.load("", file))).isEqualTo("zip text, id text");
        CLUSTER.assertQuery("SELECT * FROM t").containsExactly("02134-0042|001-02-3456");
    }

    @Test
    void oneOfSeveralSheetsMustBeNamedAndEachHasItsOwnLabel() throws Exception {
        Path file = workbook(book -> List.of("North", "South").forEach(name -> {
            Worksheet sheet = book.newWorksheet(name);
            sheet.value(0, 0, "region");
            sheet.value(0, 1, "n");
            sheet.value(1, 0, name);
        }));
        assertThat(loads.refusal("", file)).contains("--sheet: \"North\", \"South\"");
        for (String sheet : List.of("North", "South", "south")) {
            loads.load("sheet=" + sheet, file);
        }
        CLUSTER.assertQuery("SELECT region FROM t ORDER BY 1").containsExactly("North", "South");
    }

    private Path workbook(Consumer<Workbook> filler) throws IOException {
        Path file = folder.resolve("book.xlsx");
        try (OutputStream out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "test", "1.0")) {
            filler.accept(book);
        }
        return file;
    }
}
