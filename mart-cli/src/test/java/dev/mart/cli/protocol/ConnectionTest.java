package dev.mart.cli.protocol;

import static dev.mart.cli.protocol.RawClient.CLOSED;
import static dev.mart.cli.protocol.RawClient.bind;
import static dev.mart.cli.protocol.RawClient.execute;
import static dev.mart.cli.protocol.RawClient.message;
import static dev.mart.cli.protocol.RawClient.opening;
import static dev.mart.cli.protocol.RawClient.parse;
import static dev.mart.cli.protocol.RawClient.query;
import static dev.mart.cli.protocol.RawClient.sync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.session.Session;
import dev.mart.server.session.Sessions;
import dev.mart.server.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Signing in, the limits on a connection, and clients that misbehave.
class ConnectionTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    /// Far more rows than any buffer holds.
    private static final String ENDLESS = "SELECT n, 'some text' FROM generate_series(1, 2000000000) AS n";

    private final Endpoint server = CLUSTER.endpoint();

    @Test
    void signInRefusesEncryptionAndReportsTheSettings() throws IOException {
        try (RawClient client = new RawClient(server)) {
            client.send(opening(80877103));
            assertThat(client.readByte()).isEqualTo('N');
            assertThat(client.signIn(
                            server,
                            "timezone",
                            "Asia/Tokyo",
                            "options",
                            "-c application_name=two\\ words --join.grid.maxrow=5"))
                    .contains(
                            "S server_version=15.0",
                            "S TimeZone=Asia/Tokyo",
                            "S application_name=two words",
                            "S session_authorization=admin",
                            "K",
                            "Z I");
            assertThat(client.ask(query("SET join.grid.maxrow = 7; RESET ALL; SHOW join.grid.maxrow")))
                    .contains("D 5");
        }
    }

    @Test
    void signInFailsWithoutSayingWhetherTheUserExists() throws IOException {
        assertThat(refusal(Endpoint.localMart(server.port(), "wrong")))
                .isEqualTo("E FATAL 28P01 password authentication failed for user \"admin\"");
        assertThat(refusal(new Endpoint(server.host(), server.port(), "mart", "nobody", server.password())))
                .isEqualTo("E FATAL 28P01 password authentication failed for user \"nobody\"");
        assertThat(refusal(new Endpoint(server.host(), server.port(), "other", "admin", server.password())))
                .startsWith("E FATAL 3D000");
        assertThat(refusal(server, "client_encoding", "LATIN1")).startsWith("E FATAL 0A000");
        assertThat(refusal(server, "nothing", "1")).startsWith("E FATAL 42704");
    }

    @Test
    void otherProtocolVersionsAreNegotiatedOrRefused() throws IOException {
        try (RawClient newer = new RawClient(server);
                RawClient older = new RawClient(server)) {
            newer.send(opening(RawClient.PROTOCOL_3 + 2, "user", "admin", ""));
            assertThat(newer.read()).isEqualTo("v 0003000000000000");
            assertThat(older.ask(opening(2 << 16, "")).getFirst()).startsWith("E FATAL 0A000");
        }
    }

    @Test
    void nothingRunsAndMessagesAreSmallBeforeSignIn() throws IOException {
        byte[] startup = opening(RawClient.PROTOCOL_3, "user", "admin", "");
        for (byte[] input : List.of(
                RawClient.encode(Integer.MAX_VALUE),
                RawClient.bytes("GET / HTTP/1.1\r\n\r\n"),
                Bytes.concat(startup, RawClient.encode(List.of('p', 10_001))),
                Bytes.concat(startup, query("SELECT 1")))) {
            try (RawClient client = new RawClient(server)) {
                assertThat(client.ask(input))
                        .anyMatch(answer -> answer.startsWith("E FATAL 08P01"))
                        .endsWith(CLOSED);
            }
        }
    }

    @Test
    void aMalformedOrOversizedMessageEndsItsConnection() throws IOException {
        assertEnds("54000 message is longer than 64 MB", RawClient.encode(List.of('Q', Integer.MAX_VALUE)));
        assertEnds("08P01 invalid message length", RawClient.encode(List.of('Q', -1)));
        assertEnds("08P01 invalid frontend message type 63", message('?'));
        assertEnds(
                "08P01 insufficient data left in message",
                message('B', "", "", (short) 0, (short) 1, Integer.MAX_VALUE));
        assertEnds("08P01 invalid message format", message('S', 1));
    }

    @Test
    void damagedConversationsNeverCauseAnInternalError() throws IOException {
        long seed = 61;
        Random random = new Random(seed);
        RawClient client = RawClient.signedIn(server);
        for (int round = 0; round < 400; round++) {
            byte[][] messages = {
                parse("", "SELECT $1, $2, $3", 23, 1700, 1082),
                message(
                        'B',
                        "",
                        "",
                        (short) 1,
                        (short) 1,
                        (short) 3,
                        4,
                        7,
                        10,
                        List.of((short) 1, (short) 0, (short) 0, (short) 0, (short) 5),
                        4,
                        9000,
                        (short) 0),
                message('D', 'P', ""),
                execute("", 1),
                message('C', 'S', "")
            };
            // The length is spared, so that the server never waits for bytes that are not coming.
            byte[] victim = messages[random.nextInt(messages.length)];
            int at = random.nextInt(4, victim.length);
            victim[at == 4 ? 0 : at] = (byte) (random.nextBoolean() ? random.nextInt(256) : random.nextInt(-1, 3));
            List<String> answers = client.ask(Bytes.concat(messages), sync());
            assertThat(answers)
                    .as("round %d of seed %d", round, seed)
                    .noneMatch(answer -> answer.matches("(?s)E \\w+ (XX000|53200).*"));
            if (answers.getLast().equals(CLOSED)
                    || !Bytes.asList(RawClient.bytes("PBDEC")).contains(victim[0])) {
                client.close();
                client = RawClient.signedIn(server);
            }
        }
        client.close();
    }

    @Test
    void aClientThatVanishesFreesWhatItHeld() throws IOException {
        CLUSTER.execute("CREATE DIMENSION TABLE t (n integer PRIMARY KEY)");
        await().until(() -> CLUSTER.nodes().naming().sessions().count() == 1);
        try (RawClient reading = RawClient.signedIn(server);
                RawClient suspended = RawClient.signedIn(server);
                RawClient copying = RawClient.signedIn(server)) {
            reading.send(query(ENDLESS));
            assertThat(List.of(reading.read(), reading.read())).endsWith("D 1|some text");
            assertThat(suspended.ask(query("BEGIN"))).endsWith("Z T");
            assertThat(suspended.ask(parse("", ENDLESS), bind("p", ""), execute("p", 1), sync()))
                    .endsWith("s", "Z T");
            copying.ask(query("BEGIN; INSERT INTO t VALUES (1)"));
            copying.send(query("COPY t FROM STDIN"), message('d', (Object) RawClient.bytes("2\n")));
            assertThat(copying.read()).startsWith("G");
        }
        await().until(() -> CLUSTER.nodes().naming().sessions().count() == 1);
        CLUSTER.execute("INSERT INTO t VALUES (1), (2)");
    }

    @Test
    void cancelNeedsTheKeyAndReachesAStatementThatWaitsForItsClient() throws IOException {
        CLUSTER.execute("CREATE TABLE t (n integer)");
        try (RawClient client = RawClient.signedIn(server)) {
            client.cancel(server, 0);
            client.send(query("COPY t FROM STDIN"));
            assertThat(client.read()).startsWith("G");
            client.cancel(server, 1);
            assertThat(client.ask(message('c'))).containsExactly("C COPY 0", "Z I");

            for (String sql : List.of("COPY t FROM STDIN", ENDLESS)) {
                client.send(query(sql));
                client.read();
                client.cancel(server, 0);
                CLUSTER.assertNothingLeaked();
                assertThat(client.readUntilReady())
                        .endsWith("E ERROR 57014 canceling statement due to user request", "Z I");
            }
        }
    }

    @Test
    void aClientThatVanishesStopsAQueryThatHasSentNothingYet() throws IOException {
        try (RawClient client = RawClient.signedIn(server)) {
            client.send(query("SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n"));
            await().until(() -> CLUSTER.nodes().naming().sessions().activity().runningCount() == 1);
        }
        await().until(() -> CLUSTER.nodes().naming().sessions().count() == 0);
    }

    /// These end the session of a client whose machine is lost, and which therefore never closes its connection.
    @Test
    void idleTransactionsAndUnreadResultsAreLimitedByDefault() {
        CLUSTER.assertQuery("SHOW idle_in_transaction_session_timeout").containsExactly("1h");
        CLUSTER.assertQuery("SHOW client_write_timeout").containsExactly("10min");
    }

    @Test
    void aSessionThatIdlesInATransactionIsEndedAndLetsGoOfItsLock() throws IOException {
        CLUSTER.execute("CREATE TABLE t (n integer PRIMARY KEY)");
        try (RawClient client = RawClient.signedIn(server)) {
            client.ask(
                    query("BEGIN; INSERT INTO t VALUES (1); SET LOCAL idle_in_transaction_session_timeout = '10ms'"));
            CLUSTER.execute("SET statement_timeout = '1min'; INSERT INTO t VALUES (1)");
            assertThat(client.readUntilReady())
                    .containsExactly("E FATAL 25P03 terminating connection due to idle-in-transaction timeout", CLOSED);
        }
    }

    @Test
    void aHeldCursorCountsAsAnIdleTransaction() throws IOException {
        try (RawClient client = RawClient.signedIn(server)) {
            client.ask(query("DECLARE c CURSOR WITH HOLD FOR SELECT generate_series(1, 900000000000); FETCH c"));
            client.ask(query("SET idle_in_transaction_session_timeout = '10ms'"));
            assertThat(client.readUntilReady())
                    .containsExactly("E FATAL 25P03 terminating connection due to idle-in-transaction timeout", CLOSED);
        }
        CLUSTER.assertNothingLeaked();
    }

    @Test
    void aSessionThatIdlesOutsideATransactionIsEndedIfAskedFor() throws IOException {
        try (RawClient client = RawClient.signedIn(server)) {
            client.ask(query("SET idle_session_timeout = '10ms'"));
            assertThat(client.readUntilReady())
                    .containsExactly("E FATAL 57P05 terminating connection due to idle-session timeout", CLOSED);
        }
    }

    @Test
    void aClientThatStopsReadingLosesItsSession() throws IOException {
        try (RawClient client = RawClient.signedIn(server)) {
            client.ask(query("SET client_write_timeout = '100ms'"));
            client.send(query("SELECT repeat('x', 1000) FROM generate_series(1, 900000000000)"));
            await().until(() -> CLUSTER.nodes().naming().sessions().count() == 0);
        }
    }

    @Test
    void shuttingDownEndsSessionsAndRollsThemBack() throws IOException {
        try (RawClient idle = RawClient.signedIn(server);
                RawClient busy = RawClient.signedIn(server)) {
            idle.ask(query("BEGIN; CREATE TABLE t (n integer)"));
            busy.send(query("SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n"));
            await().until(() -> CLUSTER.nodes().naming().sessions().activity().runningCount() == 1);
            CLUSTER.restart();
            for (RawClient client : List.of(idle, busy)) {
                assertThat(client.readUntilReady())
                        .endsWith("E FATAL 57P01 terminating connection due to administrator command", CLOSED);
            }
        }
        CLUSTER.assertFails("42P01", "SELECT * FROM t");
    }

    @Test
    void sessionsAreLimited() throws IOException {
        Sessions sessions = CLUSTER.nodes().naming().sessions();
        CLUSTER.disconnect();
        await().until(() -> sessions.count() == 0);
        List<Session> others = Stream.generate(() -> sessions.open("admin", Map.of(), null))
                .limit(Settings.MAX_CONNECTIONS)
                .toList();
        try {
            assertThat(refusal(server)).isEqualTo("E FATAL 53300 sorry, too many clients already");
        } finally {
            others.forEach(Session::close);
        }
        RawClient.signedIn(server).close();
    }

    private static String refusal(Endpoint endpoint, String... parameters) throws IOException {
        try (RawClient client = new RawClient(endpoint)) {
            List<String> answers = client.signIn(endpoint, parameters);
            assertThat(answers).endsWith(CLOSED);
            return answers.get(answers.size() - 2);
        }
    }

    private void assertEnds(String error, byte[] input) throws IOException {
        try (RawClient client = RawClient.signedIn(server)) {
            assertThat(client.ask(input)).containsExactly("E FATAL " + error, CLOSED);
        }
    }
}
