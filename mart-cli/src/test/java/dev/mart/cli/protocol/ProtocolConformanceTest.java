package dev.mart.cli.protocol;

import static dev.mart.cli.protocol.RawClient.bind;
import static dev.mart.cli.protocol.RawClient.execute;
import static dev.mart.cli.protocol.RawClient.message;
import static dev.mart.cli.protocol.RawClient.parse;
import static dev.mart.cli.protocol.RawClient.query;
import static dev.mart.cli.protocol.RawClient.sync;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ProtocolConformanceTest extends ConformanceSuite {
    private static final String CREATE = "CREATE TABLE t (n integer NOT NULL, s varchar(5))";
    private static final String FILL = "INSERT INTO t VALUES (1, 'a'), (2, NULL), (3, ''), (4, 'd')";
    private static final String READ = "SELECT n, s FROM t ORDER BY n";

    @Test
    void simpleQueries() throws IOException {
        both.run(
                "",
                " ; -- nothing",
                CREATE,
                FILL,
                READ,
                "SELECT 1; SELECT 2 AS two WHERE false;",
                "SELECT $1",
                "SELECT nothing",
                "CREATE TABLE IF NOT EXISTS t (n integer)",
                "CREATE TABLE u AS SELECT n FROM t",
                "CREATE TABLE IF NOT EXISTS u AS SELECT 1",
                "CREATE TABLE v AS SELECT n FROM t WITH NO DATA",
                "DROP TABLE IF EXISTS nothing, u",
                "DROP TABLE u");
    }

    @Test
    void viewsAndSchemas() throws IOException {
        both.run(
                CREATE,
                "CREATE SCHEMA s",
                "CREATE SCHEMA s",
                "CREATE SCHEMA IF NOT EXISTS s",
                "CREATE VIEW s.v AS SELECT n FROM t",
                "CREATE OR REPLACE VIEW s.v AS SELECT n, s FROM t",
                "DROP TABLE s.v",
                "DROP VIEW t",
                "DROP VIEW nothing",
                "DROP VIEW IF EXISTS nothing",
                "DROP TABLE t",
                "DROP SCHEMA s",
                "DROP TABLE t CASCADE",
                "CREATE TABLE s.a (n integer); CREATE TABLE s.b (n integer)",
                "DROP SCHEMA s CASCADE",
                "DROP SCHEMA s",
                "DROP SCHEMA IF EXISTS s");
    }

    @Test
    void aScriptIsOneTransactionUnlessItSaysOtherwise() throws IOException {
        both.run(
                CREATE,
                FILL + "; INSERT INTO t VALUES (NULL)",
                READ,
                FILL + "; COMMIT; " + FILL + "; INSERT INTO t VALUES (NULL)",
                READ,
                FILL + "; BEGIN; " + FILL,
                "ROLLBACK",
                READ,
                "BEGIN; INSERT INTO t VALUES (NULL); COMMIT",
                "SELECT 1",
                "",
                "COMMIT",
                READ);
    }

    @Test
    void transactionStatesAndWarnings() throws IOException {
        both.run(
                "COMMIT",
                "ROLLBACK",
                "START TRANSACTION",
                "BEGIN",
                CREATE,
                FILL,
                READ,
                "ABORT",
                READ,
                "BEGIN",
                "SELECT nothing",
                "SHOW TimeZone",
                "BEGIN",
                "END",
                "SET client_min_messages = error",
                "COMMIT");
    }

    @Test
    void readOnlyTransactions() throws IOException {
        both.run(
                CREATE,
                "BEGIN READ ONLY",
                "SHOW transaction_read_only",
                FILL,
                "ROLLBACK",
                "BEGIN READ ONLY",
                READ,
                "SET TRANSACTION READ WRITE",
                "ROLLBACK",
                "SET TRANSACTION READ ONLY",
                FILL,
                "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY",
                FILL,
                "DROP TABLE t",
                "CREATE TABLE u (n integer)",
                "COPY t FROM STDIN",
                "BEGIN READ WRITE",
                FILL,
                "COMMIT",
                "RESET ALL",
                READ,
                "BEGIN ISOLATION LEVEL READ UNCOMMITTED",
                "SHOW TRANSACTION ISOLATION LEVEL",
                "COMMIT",
                "SHOW transaction_isolation");
    }

    @Test
    void settingsFollowTheirTransaction() throws IOException {
        String show = "SHOW statement_timeout";
        both.run(
                "SET statement_timeout = 60000",
                show,
                "BEGIN",
                "SET statement_timeout = '90s'",
                show,
                "ROLLBACK",
                show,
                "BEGIN",
                "SET statement_timeout = '1.5h'",
                "SET LOCAL statement_timeout TO DEFAULT",
                show,
                "COMMIT",
                show,
                "SET LOCAL statement_timeout = '1d'",
                show,
                "SET statement_timeout = '7s'; SELECT nothing",
                show,
                "RESET statement_timeout",
                show,
                "SET statement_timeout = 'soon'",
                "SET statement_timeout = 1, 2",
                "SET application_name = 'première'",
                "BEGIN; SET TIME ZONE 'europe/paris'",
                "SELECT timestamptz '2024-07-01 12:00Z'",
                "ROLLBACK",
                "SET TIME ZONE -7",
                "SET TIME ZONE 5.5",
                "SET TimeZone = 'gmt-05:30'",
                "SELECT timestamptz '2024-07-01 12:00Z'::text",
                "SET TimeZone = utc",
                "SET TimeZone = 'Mars/Olympus'",
                "SET search_path = public, \"Odd Name\", '$user'",
                "SHOW search_path",
                "SET DateStyle = ISO, MDY",
                "SET nothing = 1",
                "SHOW nothing",
                "SET server_version = 16",
                "SET default_transaction_read_only = maybe",
                "SELECT current_setting('application_name')",
                "BEGIN",
                "DISCARD ALL",
                "ROLLBACK",
                "DISCARD ALL",
                "SHOW search_path");
    }

    @Test
    void statementsAndPortalsAreDescribed() throws IOException {
        both.run(CREATE, FILL);
        both.ask(
                parse("q", "SELECT n, s, n + $2 AS m FROM t WHERE n > $1 ORDER BY n LIMIT $3", 20),
                message('D', 'S', "q"),
                bind("", "q", "1", "10", "2"),
                message('D', 'P', ""),
                execute("", 0),
                sync());
        both.ask(
                parse("", "INSERT INTO t VALUES ($1, $2)"),
                message('D', 'S', ""),
                bind("", "", "5", "e"),
                message('D', 'P', ""),
                execute("", 1),
                sync());
        both.ask(parse("", ""), message('D', 'S', ""), bind("", ""), message('D', 'P', ""), execute("", 0), sync());
        both.ask(parse("", "SHOW datestyle"), bind("", ""), message('D', 'P', ""), execute("", 0), sync());
    }

    @Test
    void everyTypeInTextAndBinary() throws IOException {
        both.run(
                """
                CREATE TABLE t (a boolean, b smallint, c integer, d bigint, e numeric(12, 2), f numeric, g real, h double precision,
                                i varchar(9), j text, k date, l timestamp(3), m timestamptz, n time, o interval)\
                """,
                """
                INSERT INTO t VALUES (true, -2, 3, 4000000000, -12345.6, 0.000123, 1.5, -2.25, 'né', '', '1999-12-31',
                                      '2024-02-29 01:02:03.456', '2024-02-29 01:02:03+02', '23:59:59.5', '1 year 2 days 3 seconds')\
                """,
                "INSERT" + " INTO" + " t (a)" + " VALUES" + " (false)",
                "SELECT" + " * FROM" + " t ORDER" + " BY a");
        both.ask(
                parse("", "SELECT * FROM t ORDER BY a"),
                message('B', "", "", (short) 0, (short) 0, (short) 1, (short) 1),
                message('D', 'P', ""),
                execute("", 0),
                sync());
    }

    @Test
    void portalsStopAtTheirRowLimitAndEndWithTheTransaction() throws IOException {
        both.run(CREATE, FILL, "BEGIN");
        both.ask(parse("q", READ), bind("a", "q"), bind("b", "q"), execute("a", 1), execute("b", 2), sync());
        both.run("INSERT INTO t VALUES (9)", READ);
        both.ask(execute("a", 3), execute("a", 1), execute("a", 1), execute("b", 0), sync());
        both.ask(message('C', 'P', "a"), bind("a", "q"), execute("a", 1), sync());
        both.run("COMMIT");
        both.ask(execute("a", 1), sync());
        both.ask(bind("a", "q"), execute("a", 1), bind("a", "q"), sync());
    }

    @Test
    void aPipelineCommitsAtSyncAndIsPassedOverAfterAnError() throws IOException {
        both.run(CREATE);
        both.ask(
                parse("i", "INSERT INTO t VALUES ($1)"),
                bind("", "i", "1"),
                execute("", 0),
                bind("", "i", "one"),
                execute("", 0),
                query(FILL),
                sync());
        both.run(READ);
        both.ask(bind("", "i", "1"), execute("", 0), message('H'), bind("", "i", "2"), execute("", 0), sync());
        both.run(READ, "BEGIN", "SELECT nothing");
        both.ask(bind("", "i", "3"), execute("", 0), sync());
        both.ask(parse("c", "COMMIT"), bind("", "c"), execute("", 1), sync());
    }

    @Test
    void misuseOfNamesAndCounts() throws IOException {
        both.ask(parse("q", "SELECT $1::integer"), parse("q", "SELECT 2"), sync());
        both.ask(bind("", "q"), sync());
        both.ask(bind("", "nothing"), sync());
        both.ask(bind("", ""), sync());
        both.ask(message('D', 'P', "nothing"), sync());
        both.ask(message('C', 'S', "nothing"), message('C', 'P', "nothing"), sync());
        both.ask(parse("", "SELECT 1; SELECT 2"), sync());
        both.ask(message('B', "", "q", (short) 0, (short) 1, -1, (short) 2, (short) 0, (short) 0), sync());
        both.ask(message('B', "", "q", (short) 0, (short) 1, 2, new byte[] {(byte) 0xC3, '('}, (short) 0), sync());
        both.ask(message('Q', new byte[] {'\'', (byte) 0xFF, '\'', 0}));
        both.run("DEALLOCATE q", "DEALLOCATE q", "DEALLOCATE ALL");
    }

    @Test
    void aPreparedStatementFollowsItsTable() throws IOException {
        both.run(CREATE, FILL);
        both.ask(parse("q", "SELECT * FROM t ORDER BY n"), sync());
        both.run("DROP TABLE t", CREATE, "INSERT INTO t VALUES (7)");
        both.ask(bind("", "q"), execute("", 0), sync());
        both.run("DROP TABLE t", "CREATE TABLE t (n bigint)");
        both.ask(bind("", "q"), execute("", 0), sync());
    }
}
