package dev.mart.cli.protocol;

import static dev.mart.cli.protocol.RawClient.message;
import static dev.mart.cli.protocol.RawClient.query;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The inputs are written with one character for each byte.
class CopyConformanceTest extends ConformanceSuite {
    private static final String CREATE = "CREATE TABLE t (a text, b text)";

    @Test
    void textFormat() throws IOException {
        both.run(CREATE);
        load(
                "t",
                "",
                "a\tb",
                "a\tb\n\\N\t\n\\\\N\t\\Nx\n",
                "a\tb\r\nc\td\r\n",
                "a\tb\rc\td\r",
                "a\tb\nc\td\r\n",
                "a\tb\r\nc\td\n",
                "a\tb\rc\td\n",
                "\\b\\f\\n\\r\\t\\v\\\\\\q\t\\101\\1011\\7\\x41\\x4g\\xg\\8\n",
                "a\\\tb\tc\\\nd\n",
                "a\tb\\",
                "\\303\\251\t\303\251\n",
                "a\t\\303\n",
                "a\t\\0\n",
                "a\n",
                "a\tb\n\n",
                "a\tb\tc\n",
                "a\tb\nc\t\303(\n",
                "a\tb\nc\t\0\n",
                "a\t\355\240\200\n",
                "a\t\342\202",
                "a\tb\n\\.\nignored",
                "a\tb\\.\n",
                "a\tb\n\\.",
                "a\tb\n\\.x\n",
                "a\tb\n\\.\r\n",
                "a\tb\r\n\\.\n",
                "a\tb\r\n\\.\r\n",
                "\\.\r",
                "x".repeat(99) + "\303\251\n");
        load("t (DELIMITER '|', NULL '')", "a|\n|b\\|\n");
        load("t (ENCODING 'LATIN1')", "\351\t\377\n");
        load("t (ENCODING 'windows-1252')", "\200\tb\n", "a\tb\n\201\tb\n");
    }

    @Test
    void csvFormat() throws IOException {
        both.run(CREATE);
        load(
                "t CSV",
                "a,b",
                ",\"\"\n\"a,\"\"b\"\"\",x\"y,\"z\n",
                "a,b\n\"c\nd\",\"e\r\nf\"\ng\n",
                " a , \"b\" \n",
                "a,b\r\n\"c\r\nd\",e\r\nf\r\n",
                "a,b\nc,\"d\ne,f\n",
                "a,b\nc,d\r\n",
                "a,b\r\nc,d\n",
                "a,b,\n",
                "a,b\n\n",
                "\\N,\\t\n",
                "a,b\n\\.\nignored",
                "a,b\n\\.,c\n",
                "a,b\n\\.\r\n",
                "a,b\r\n\\.\n",
                "a,b\n\\.",
                "\357\273\277a,b\n");
        load(
                "t (FORMAT csv, QUOTE '''', ESCAPE '\\', DELIMITER ';', NULL 'NA')",
                "'a\\'b';'c\\\\'\nNA;'NA'\n'\\x';\\\n",
                "'a\\';b\n");
        load("t (FORMAT csv, FORCE_NOT_NULL (a), FORCE_NULL (a, b))", ",\n\"\",\"\"\n");
        load("t CSV HEADER", "", "anything\na,b\n", "x,y\na\n");
        load("t (FORMAT csv, HEADER match)", "a,\"b\"\n1,2\n", "a\n", "a,c\n", "a,\n", "a,b,c\n", "");
    }

    @Test
    void typesDefaultsAndConstraints() throws IOException {
        both.run("CREATE TABLE t (a integer NOT NULL, b numeric(4, 1) DEFAULT 2.5, c varchar(2), d date)");
        load(
                "t CSV",
                " 1 ,1.25,ab ,2024-02-29\n",
                "1,,,\nx,,,\n",
                "1,1000,,\n",
                "1,,abc,\n",
                "1,,,2023-02-29\n",
                "x\n",
                "x,,,,\n",
                "1,,,\n,1,,\nx,,,\n",
                ",x,,\n");
        load("t (d, a) CSV", "2024-01-01,1\n");
        load("t (c) CSV", "", "x\n");
    }

    @Test
    void aDuplicateKeyIsNamedByItsLine() throws IOException {
        both.run("CREATE TABLE t (a integer PRIMARY KEY, b text)", "INSERT INTO t VALUES (0)");
        String rows =
                IntStream.range(1, 60_000).mapToObj(n -> n + ",some text\n").collect(Collectors.joining());
        load("t CSV HEADER", "a,b\n1,\"x\ny\"\n2,\n1,\n2,\n", "a,b\n0,\n", "a,b\n,\n", "a,b\n" + rows + rows);
    }

    @Test
    void optionsAreChecked() throws IOException {
        both.run(CREATE);
        both.run("COPY t FROM STDIN (FORMAT csv, FORCE_NOT_NULL *)");
        for (String options : List.of(
                "FORMAT xml",
                "colour 'red'",
                "HEADER maybe",
                "HEADER, HEADER",
                "DELIMITER ',,'",
                "DELIMITER E'\\n'",
                "DELIMITER 'a'",
                "DELIMITER",
                "NULL E'\\r'",
                "NULL E'a\\tb'",
                "QUOTE '\"'",
                "ESCAPE '\"'",
                "FORCE_NULL (a)",
                "FORCE_NOT_NULL (a)",
                "FORCE_QUOTE *",
                "HEADER match",
                "FORMAT csv, QUOTE ''",
                "FORMAT csv, QUOTE ','",
                "FORMAT csv, NULL '\"'",
                "FORMAT csv, FORCE_QUOTE (a)",
                "FORMAT csv, FORCE_NULL (b)",
                "FREEZE maybe")) {
            both.ask(query("COPY t (a) FROM STDIN (" + options + ")"), message('c'));
            both.run("COPY t (a) TO STDOUT (" + options + ")");
        }
    }

    @Test
    void copyTo() throws IOException {
        both.run(
                CREATE,
                "INSERT INTO t VALUES (NULL, ''), ('a,b|', E'\"q\"\\\\'), (E'\\t\\n"
                        + "\\r"
                        + "\\b\\001', 'é'), ('\\.', 'NA'), ('\\N', '''')");
        for (String options : List.of(
                "",
                "(HEADER, DELIMITER '|', NULL 'NA')",
                "CSV HEADER",
                "(FORMAT csv, FORCE_QUOTE *)",
                "(ENCODING 'latin1')",
                "(FORMAT csv, QUOTE '''', ESCAPE '\\', NULL 'NA', FORCE_QUOTE (a))")) {
            both.run(
                    "COPY (SELECT a, b FROM t ORDER BY a) TO STDOUT " + options,
                    "COPY (SELECT a FROM t ORDER BY a) TO STDOUT " + options);
        }
        for (String options : List.of(
                "",
                "CSV",
                "(DELIMITER '-')",
                "(FORMAT csv, DELIMITER '.')",
                "(FORMAT csv, NULL '7')",
                "(FORMAT csv, FORCE_QUOTE (n))")) {
            both.run("COPY (SELECT 7 AS n, -1.5, date '2024-01-02', true, NULL::integer) TO STDOUT " + options);
        }
        both.run("COPY (SELECT '€') TO STDOUT (ENCODING 'latin1')");
    }

    @Test
    void randomInputs() throws IOException {
        both.run(CREATE);
        long seed = 20270104;
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "a",
                "a",
                "bcdefghij",
                ",",
                ",",
                ",",
                "\n",
                "\n",
                "\r\n",
                "\r",
                "\"",
                "\"",
                "\\",
                "\\N",
                "\\.",
                "1",
                "x",
                "\303\251");
        for (int i = 0; i < 100; i++) {
            for (String options : List.of("CSV", "(FORMAT csv, ESCAPE '\\')", "(DELIMITER ',')")) {
                String start = random.nextBoolean()
                        ? ""
                        : "first,line" + List.of("\n", "\n", "\r\n", "\r").get(random.nextInt(4));
                load(
                        "t " + options,
                        start
                                + random.ints(random.nextInt(12), 0, pieces.size())
                                        .mapToObj(pieces::get)
                                        .collect(Collectors.joining()));
            }
        }
    }

    @Test
    void largeInputsFailAtTheirFirstBadLine() throws IOException {
        both.run("CREATE TABLE t (a integer, b text)");
        String rows = "1,\"two\nlines, \"\"quoted\"\"\"\n2,plain\n".repeat(30_000);
        String first = "0,x\n";
        load("t CSV", first + rows + "bad,x\n" + rows + "worse\n", first + rows + "\\.\n" + rows + "bad,x\n");
        load("t (DELIMITER ',')", "1,a\\\nb\n".repeat(150_000) + "bad,x\n" + "1,2,3\n".repeat(100_000));
    }

    /// Loads each input in a transaction that is then undone, and compares what was said and what was stored.
    private void load(String target, String... inputs) throws IOException {
        String sql = "BEGIN; COPY " + target.replaceFirst("^t( \\([a-z, ]+\\))?", "$0 FROM STDIN");
        for (String input : inputs) {
            byte[] data = input.getBytes(ISO_8859_1);
            int half = data.length / 2;
            List<String> answers = both.ask(
                    query(sql),
                    message('d', (Object) Arrays.copyOf(data, half)),
                    message('d', (Object) Arrays.copyOfRange(data, half, data.length)),
                    message('c'));
            if (answers.getLast().equals("Z T")) {
                both.run(
                        data.length < 1000
                                ? "SELECT * FROM t ORDER BY a, b"
                                : "SELECT a, b, count(*) FROM t GROUP BY a, b ORDER BY a, b");
            }
            both.run("ROLLBACK");
        }
    }
}
