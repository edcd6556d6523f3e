package dev.mart.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.MartProcess;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Packaged;
import dev.mart.cli.testing.Requirements;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.NodeCertificate;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/// Real processes that encrypt even over loopback, as they do by default between machines.
class TlsIT {
    private static final String SECRET = "the cluster's secret";
    private static final String PASSWORD = "tls-password";

    @TempDir
    static Path folder;

    private static MartProcess server;
    private static int zooKeeperPort;

    @BeforeAll
    static void startServer() throws IOException {
        zooKeeperPort = Programs.freePort();
        server = mart(
                "start",
                "--tls",
                "always",
                "--data",
                folder.resolve("data"),
                "--sql-port",
                0,
                "--http-port",
                0,
                "--zookeeper-port",
                zooKeeperPort);
        server.awaitReady();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void sqlNeedsTlsAndBindsThePasswordToIt() throws SQLException {
        PGSimpleDataSource source =
                Endpoint.localMart(server.sqlPort(), PASSWORD).dataSource();
        source.setSslMode("disable");
        assertThatThrownBy(source::getConnection).hasMessageContaining("only encrypted connections");

        source.setSslMode("verify-full");
        source.setSslRootCert(authority().toString());
        source.setChannelBinding("require");
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE sale AS SELECT n FROM generate_series(1, 100000) AS n");
            assertThat(QueryResult.of(connection, "SELECT * FROM sale").lines()).hasSize(100_000);
        }
    }

    @Test
    void psqlChecksTheCertificateAndTheBinding() throws IOException {
        ProcessBuilder psql = new ProcessBuilder(
                Requirements.program("psql").toString(),
                "-XAtc",
                "SELECT 6 * 7",
                Endpoint.localMart(server.sqlPort(), PASSWORD).toString());
        psql.environment()
                .putAll(Map.of(
                        "PGPASSWORD",
                        PASSWORD,
                        "PGSSLMODE",
                        "verify-full",
                        "PGSSLROOTCERT",
                        authority().toString(),
                        "PGCHANNELBINDING",
                        "require"));
        assertThat(Programs.run(psql)).isEqualToIgnoringNewLines("42");
    }

    @Test
    void httpNeedsTlsForAllButHealth() throws Exception {
        Endpoint sql = Endpoint.localMart(server.sqlPort(), PASSWORD);
        assertThat(new AdminClient(ClientSettings.from(variables("state"))).nodes())
                .hasSize(1);
        assertThatThrownBy(new AdminClient(new ClientSettings(sql, server.httpPort()))::nodes)
                .hasMessageContaining("use https");
        assertThatThrownBy(new AdminClient(new ClientSettings(sql, server.httpPort(), true, Optional.empty()))::nodes)
                .hasMessageContaining("PGSSLROOTCERT");
        try (InputStream health = URI.create("http://127.0.0.1:" + server.httpPort() + "/health")
                .toURL()
                .openStream()) {
            assertThat(health).asString(UTF_8).contains("ready");
        }
    }

    @Test
    void anOperatorsCertificateIsShownOnBothPortsAndPlainClientsCanBeLetIn() throws Exception {
        NodeCertificate bought = new ClusterSecret("another authority").certificateFor(List.of("127.0.0.1"));
        Path keyAndChain = Files.writeString(folder.resolve("bought.pem"), bought.keyStorePem());
        Path issuer = Files.writeString(folder.resolve("issuer.pem"), bought.authorityPem());
        try (MartProcess other = new MartProcess(
                Packaged.launcher(),
                variables("other-state"),
                "start",
                "--tls",
                "always",
                "--tls-cert",
                keyAndChain,
                "--tls-key",
                keyAndChain,
                "--plain-clients",
                "--workers",
                1,
                "--data",
                folder.resolve("other"),
                "--sql-port",
                0,
                "--http-port",
                0)) {
            Endpoint sql = Endpoint.localMart(other.sqlPort(), PASSWORD);
            PGSimpleDataSource source = sql.dataSource();
            source.setSslMode("disable");
            source.getConnection().close();
            assertThat(new AdminClient(new ClientSettings(sql, other.httpPort())).nodes())
                    .hasSize(1);

            source.setSslMode("verify-full");
            source.setChannelBinding("require");
            source.setSslRootCert(issuer.toString());
            source.getConnection().close();
            assertThat(new AdminClient(new ClientSettings(sql, other.httpPort(), true, Optional.of(issuer))).nodes())
                    .hasSize(1);

            source.setSslRootCert(authority().toString());
            assertThatThrownBy(source::getConnection).hasMessageContaining("SSL error");
        }
    }

    @Test
    void zooKeeperTalksOnlyToHoldersOfTheSecret() throws Exception {
        assertThat(askZooKeeper(zooKeeperPort, new ClusterSecret(SECRET).certificate()))
                .contains("Zookeeper version");
        assertThatThrownBy(() -> askZooKeeper(zooKeeperPort, new ClusterSecret("another").certificate()))
                .isInstanceOf(IOException.class);
    }

    @Test
    void theMembersOfAnEnsembleElectALeaderOverTls() throws IOException {
        String ensemble = "127.0.0.1:%d:%d,127.0.0.1:%d:%d"
                .formatted(Programs.freePort(), Programs.freePort(), Programs.freePort(), Programs.freePort());
        int port = Programs.freePort();
        NodeCertificate own = new ClusterSecret(SECRET).certificate();
        try (MartProcess _ = member(1, port, ensemble);
                MartProcess _ = member(2, Programs.freePort(), ensemble)) {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> askZooKeeper(port, own).contains("Mode: "));
        }
    }

    private static MartProcess member(int id, int port, String ensemble) throws IOException {
        return mart(
                "zookeeper",
                "--tls",
                "always",
                "--data",
                folder.resolve("zookeeper-" + id),
                "--port",
                port,
                "--id",
                id,
                "--ensemble",
                ensemble);
    }

    /// Trusts the server whatever `own` is, so that it is the server that refuses.
    private static String askZooKeeper(int port, NodeCertificate own) throws Exception {
        JdkSslContext client = (JdkSslContext) SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .keyManager(own.key(), own.certificate())
                .trustManager(authority().toFile())
                .build();
        try (Socket socket = client.context().getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static Path authority() {
        return folder.resolve("data/naming/tls/authority.pem");
    }

    /// A server leaves its address in the folder `state`, for the clients that look there.
    private static Map<String, String> variables(String state) {
        return Map.of(
                "MART_CLUSTER_SECRET",
                SECRET,
                "MART_ADMIN_PASSWORD",
                PASSWORD,
                "XDG_STATE_HOME",
                folder.resolve(state).toString(),
                "MART_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1");
    }

    private static MartProcess mart(Object... arguments) throws IOException {
        return new MartProcess(Packaged.launcher(), variables("state"), arguments);
    }
}
