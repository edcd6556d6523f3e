package dev.mart.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import dev.mart.server.load.LoadResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// CSV and JSON as people save them, and what becomes of bad and repeated files.
class TextFilesTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final String CLEAN =
            "zip,town,day,amount\n01067,\"Köln, Süd\",2024-01-31,1234.50\n20095,,2024-02-01,-7.25\n";
    private static final List<String> ROWS =
            List.of("01067|Köln, Süd|2024-01-31|1234.50", "20095|NULL|2024-02-01|-7.25");

    @TempDir
    Path folder;

    private Loads loads;

    @BeforeEach
    void prepare() {
        loads = new Loads(CLUSTER, folder);
    }

    static List<String> spellings() {
        return List.of(
                CLEAN, """
                \uFEFFZIP;Town ;DAY;Amount;\r
                01067;Köln, Süd;31.01.2024;1.234,50 €;\r
                \r
                20095;;01.02.2024;-7,25 €;\r
                ;;;;\r
                """, """
                Sales,,,

                # Exported
                zip, town, day, amount
                01067, "Köln, Süd", 1/31/2024, "$1,234.50"
                20095, , 2/1/2024, ($7.25)\
                """, """
                    zip,town,day,amount
                    01067,Köln+ Süd,31/01/2024,1.2345E+03
                    zip,town,day,amount
                    20095,,01/02/2024,7.25-
                    """.replace(',', '\t').replace("n+", "n,").replace('\n', '\r'), """
                "zip"|"town"|"day"|"amount"
                "01067"|"Köln, Süd"|"31 Jan 2024"|"1'234.50"
                "20095"|""|"Feb 1, 2024"|"−7.25"
                """, """
                {"zip":"01067","town":"K\\u00f6ln, Süd","day":"2024-01-31","amount":1234.5}

                {"amount":"-7.25","zip":20095,"day":"2024/02/01"}
                """, """
                [
                  {"zip":"01067","town":"Köln, Süd","day":"2024-01-31","amount":1234.50},
                  {"zip":"20095","town":null,"day":"2024-02-01","amount":-7.25}
                ]
                """);
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameTableAndFitsAnExistingOne(String text) throws Exception {
        assertThat(Loads.columns(loads.text(text, "")))
                .isEqualTo("zip text, town text, day date, amount numeric(18,2)");
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY 1").isEqualTo(ROWS);
        CLUSTER.execute(
                "CREATE TABLE u (amount numeric(9,2), note text DEFAULT 'none', \"Day\" date, town varchar(9), zip"
                        + " text)");
        loads.loadInto("u", "", folder.resolve("data"));
        CLUSTER.assertQuery("SELECT zip, town, \"Day\", amount FROM u WHERE note = 'none' ORDER BY 1")
                .isEqualTo(ROWS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        a,b~01/02/2024,1                 | "01/02/2024" on line 2     | --date-order  | date-order=mdy | 2024-01-02
        a,b~13/02/24,1                   | year has two digits        | --date-order  | date-order=dmy | 2024-02-13
        a;b~1.234;x                      | "1.234" on line 2          | --decimal     | decimal=comma  | 1234
        a,b~"1,234",x                    | "1,234" on line 2          | --decimal     | decimal=point  | 1234
        a;b~1,5;x~2.5;y                  | mixes two decimal marks    | --decimal     | decimal=point  | 1,5
        a,b~x,1~Total,1                  | may hold totals            | --footer 1    | footer=1       | x
        5,x~6,y                          | has the value "5"          | --header-line | header-line=0  | 5
        Who,,What,~a,b,c,d~1,2,3,4       | no name for column 2       | --header-line | header-line=2  | 1
        """)
    void aDoubtIsNamedWithTheOptionThatSettlesIt(String lines, String cause, String advice, String option, String value)
            throws Exception {
        Path file = loads.file("data", lines.replace('~', '\n'));
        assertThat(loads.refusal("", file)).contains(cause, advice);
        loads.load(option, file);
        assertThat(CLUSTER.query("SELECT * FROM t ORDER BY 1").getFirst()).startsWith(value + "|");
    }

    @Test
    void aValueLateInTheFileDecidesTheTypeAndTheMeaningOfThoseBeforeIt() throws Exception {
        String text = "code;n;word;day;price\n" + "12345;1;7;01/02/2024;1.250\n".repeat(30_000)
                + "01234;1,5;seven;13/02/2024;1.250,75\n";
        assertThat(Loads.columns(loads.text(text, "")))
                .isEqualTo("code text, n numeric(18,2), word text, day date, price numeric(18,2)");
        assertThat(loads.notices()).contains("column word is text, because data has \"seven\" on line 30002");
        loads.text(text, "no-label=true");
        CLUSTER.assertQuery("SELECT min(code), sum(n), min(day), min(price), count(*) FROM t")
                .containsExactly("01234|60003.00|2024-02-01|1250.00|60002");
    }

    @Test
    void eachKindOfValueGetsItsType() throws Exception {
        LoadResult result = loads.text("""
            ok,at,instant,clock,measured,huge,phone,gappy,country,mixed,bad_day,quoted
            TRUE,2024-01-31 1:05 PM,2024-01-31T10:00:00+05:30,09:30,10.357019999999999,12345678901234567890,+4930123,12.0,NA,$5,2024-01-31,""
            false,2024-02-01,2024-01-31T10:00:00Z,23:59:59,1e-3,1,+4930124,NA,DE,€5,2024-02-30,"a\\b	""c""
            d"
            """, "");
        assertThat(Loads.columns(result))
                .isEqualTo("ok boolean, at timestamp, instant timestamp with time zone, clock time, measured double"
                        + " precision, huge numeric(38,0), phone text, gappy bigint, country text, mixed text,"
                        + " bad_day text, quoted text");
        CLUSTER.execute("SET TIME ZONE 'UTC'");
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY at")
                .containsExactly(
                        "t|2024-01-31 13:05:00|2024-01-31"
                            + " 04:30:00+00|09:30:00|10.357019999999999|12345678901234567890|+4930123|12|NA|$5|2024-01-31|(empty)",
                        "f|2024-02-01 00:00:00|2024-01-31"
                                + " 10:00:00+00|23:59:59|0.001|1|+4930124|NULL|DE|€5|2024-02-30|a\\b\t\"c\"\\n"
                                + "d");
    }

    @Test
    void dayNumbersAreNeverTakenForDatesAndFloatNoiseIsNotRounding() throws Exception {
        loads.text("order_date\n45296\n", "");
        assertThat(loads.notices()).contains("column order_date holds numbers");
        CLUSTER.execute("DROP TABLE t; CREATE TABLE t (day date, amount numeric(9,2))");
        assertThat(loads.refusal("", loads.file("data", "day\n45296\n"))).contains("day number");
        assertThat(loads.refusal("", loads.file("data", "amount\n0.3333333333333333\n")))
                .contains("would be rounded");
        loads.text("amount\n0.30000000000000004\n98765.42999999999\n", "");
        CLUSTER.assertQuery("SELECT amount FROM t ORDER BY 1").containsExactly("0.30", "98765.43");
    }

    @Test
    void namesStayText() throws Exception {
        Path file = loads.file("data", "\"a\"\" int); DROP TABLE keep; --\",select,Größe (%),select,2024\n1,2,3,4,5\n");
        CLUSTER.execute("CREATE TABLE keep (n int)");
        for (int time = 0; time < 2; time++) {
            loads.loadInto("x'); drop table keep; --", "label=it's\\" + time + "&fragment-by=SELECT", file);
        }
        CLUSTER.assertQuery("SELECT DISTINCT a_int_drop_table_keep, \"select\", größe_percent, select_2, \"2024\" FROM"
                        + " \"x'); drop table keep; --\"")
                .containsExactly("1|2|3|4|5");
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM keep")).isZero();
    }

    @Test
    void aBadRowStopsAllFilesUnlessItIsKeptAside() throws Exception {
        CLUSTER.execute("CREATE TABLE t (id int NOT NULL, price numeric(5,2), day date)");
        Path good = loads.file("good.csv", "id,price\n1,2.50\n");
        Path bad = loads.file(
                "bad.csv",
                "id,price,day\n2,1.2345,\n,1,\n4,x,\n5,1\n6,1,2024-01-01 10:00\n7,1,,more\n8.0,1.500,20240131\n");
        assertThat(loads.refusal("", good, bad))
                .startsWith("bad.csv, line 2: column \"price\": \"1.2345\" would be rounded")
                .contains("--rejects");
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM t")).isZero();

        assertThat(loads.load("rejects=rejects.csv", good, bad)).isEqualTo(new LoadResult(null, 2, 6, List.of()));
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY 1").containsExactly("1|2.50|NULL", "8|1.50|2024-01-31");
        assertThat(Files.readAllLines(folder.resolve("rejects.csv")))
                .hasSize(7)
                .startsWith("rejected_file,rejected_line,rejected_reason,id,price,day")
                .contains("bad.csv,5,the row has 2 of 3 fields,5,1,");
        assertThat(loads.refusal("rejects=rejects.csv", loads.file("all.csv", "id\nx\n")))
                .contains("No row of this file");
    }

    @Test
    void aFailedLoadCreatesNoTableAndAKeyIsNeverBroken() throws Exception {
        assertThat(loads.refusal("type=n=int", loads.file("data", "n\n1\nx\n"))).contains("line 3");
        CLUSTER.assertFails("42P01", "SELECT * FROM t");
        CLUSTER.execute("CREATE TABLE t (n int PRIMARY KEY)");
        assertThat(loads.refusal("", loads.file("data", "n\n1\n1\n"))).startsWith("data: duplicate key");
        assertThat(loads.refusal("", loads.file("data", "n,m\n1,2\n")))
                .contains("no column for \"m\"", "--ignore-extra");
        assertThat(loads.text("n,m\n1,2\n", "ignore-extra=true").rows()).isOne();
    }

    @Test
    void rowsWhoseKeysAreTakenAreKeptAside() throws Exception {
        CLUSTER.execute(
                "CREATE TABLE t (shop text, n int, day date, PRIMARY KEY (day, shop)); INSERT INTO t VALUES ('a', 0,"
                        + " '2024-01-31')");
        Path file = loads.file(
                "keys.csv",
                "n,shop,day\n1,a,31 Jan 2024\nx,b,2024-01-31\n3,b,2024-01-31\n4,b,2024/01/31\n5,\"c\td\",2024-01-31\n");
        assertThat(loads.load("rejects=r.csv", file)).isEqualTo(new LoadResult(null, 2, 3, List.of()));
        CLUSTER.assertQuery("SELECT n FROM t ORDER BY 1").containsExactly("0", "3", "5");
        assertThat(Files.readAllLines(folder.resolve("r.csv")))
                .endsWith("keys.csv,5,the table or an earlier row has the same primary key,4,b,2024/01/31");
        assertThat(loads.load("rejects=r.csv", file).skipped()).containsExactly("keys.csv");
    }

    @Test
    void brokenLinesOfJsonAreKeptAside() throws Exception {
        String good = "{\"n\":1,\"s\":\"" + "x".repeat(70_000) + "\"}\r\n";
        Path file =
                loads.file("data", good + "{\"n\":2,\"odd\":\r\n\r\n{\"n\":3}\r\n{\"n\":4} more\r\n{\"n\":5}{\"n\":6}");
        assertThat(Loads.columns(loads.load("rejects=r.csv", file))).isEqualTo("n bigint, s text");
        CLUSTER.assertQuery("SELECT n, length(s) FROM t ORDER BY 1")
                .containsExactly("1|70000", "3|NULL", "5|NULL", "6|NULL");
        List<String> rejects = Files.readAllLines(folder.resolve("r.csv"));
        assertThat(rejects).hasSize(3);
        assertThat(rejects.getLast()).startsWith("data,5,").endsWith("\"{\"\"n\"\":4} more\",");
    }

    @Test
    void theSameContentLoadsOnceUntilItsRowsAreTruncatedOrDropped() throws Exception {
        Path plain = loads.file("monday.csv", CLEAN);
        Path packed = Files.write(folder.resolve("again.gz"), gzip(CLEAN));
        assertThat(loads.load("", plain, packed).skipped()).containsExactly("again.gz");
        assertThat(loads.load("", plain, loads.file("tuesday.csv", "zip\n5\n")))
                .isEqualTo(new LoadResult(null, 1, 0, List.of("monday.csv")));
        assertThat(loads.load("label=week", plain, packed).rows()).isEqualTo(4);
        assertThat(loads.load("label=week", packed, plain).skipped()).hasSize(2);
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM t")).isEqualTo(7);
        CLUSTER.execute("TRUNCATE t");
        assertThat(loads.load("", packed).rows()).isEqualTo(2);
        CLUSTER.execute("DROP TABLE t");
        assertThat(loads.load("", packed).rows()).isEqualTo(2);
    }

    @Test
    void damagedTextIsRefusedWithItsCause() throws Exception {
        Path file = folder.resolve("data");
        assertThat(loads.refusal("", loads.file("data", ""))).contains("data is empty");
        assertThat(loads.refusal("", loads.file("data", "a,b\n"))).contains("no rows to infer");
        assertThat(loads.refusal("", loads.file("data", "a,b\n1,\"open\n2,x\n")))
                .contains("line 2", "quote");
        assertThat(loads.refusal("", loads.file("data", "{\"a\":1}\n{\"a\":")))
                .contains("line 2: the line is not JSON");
        assertThat(loads.refusal("", loads.file("data", "{\"a\":True}"))).contains("line 1 is not JSON");
        assertThat(loads.refusal("", loads.file("data", "[{\"a\":1},\n{\"a\":")))
                .contains("line 2 is not JSON");
        assertThat(loads.refusal("", loads.file("data", "{\"a\":\"\\ud800\"}"))).contains("surrogate");
        assertThat(loads.refusal("", Files.write(file, Arrays.copyOf(gzip(CLEAN), 40))))
                .contains("cut short");
        for (String encoding : List.of("windows-1252", "UTF-16")) {
            Files.writeString(file, CLEAN, Charset.forName(encoding));
            assertThat(loads.refusal("", file)).contains("bytes that are not UTF-8", "--encoding");
            loads.load("encoding=" + encoding, file);
        }
        CLUSTER.assertQuery("SELECT DISTINCT * FROM t ORDER BY 1").isEqualTo(ROWS);
    }

    @Test
    void jsonKeepsLateKeysAndNestedValues() throws Exception {
        assertThat(Loads.columns(loads.text("{\"n\":1.234}\n{\"n\":2,\"tags\":[1.10,{\"a\":\"b\"}],\"s\":\"\"}", "")))
                .isEqualTo("n numeric(18,3), tags text, s text");
        CLUSTER.assertQuery("SELECT * FROM t ORDER BY 1")
                .containsExactly("1.234|NULL|NULL", "2.000|[1.10,{\"a\":\"b\"}]|(empty)");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
