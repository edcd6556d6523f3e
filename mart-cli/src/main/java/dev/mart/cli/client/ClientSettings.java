package dev.mart.cli.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.mart.common.rpc.TlsOptions;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Where client commands connect, and as whom: what the environment says, completed from a running `mart start`.
///
/// @param authority the certificates to trust for `https`, in place of the system's
public record ClientSettings(Endpoint sql, int httpPort, boolean https, Optional<Path> authority) {
    public static final int DEFAULT_SQL_PORT = 5433;
    public static final int DEFAULT_HTTP_PORT = 8433;

    private static final Set<String> THIS_MACHINE = Set.of("127.0.0.1", "localhost", "::1");

    public ClientSettings(Endpoint sql, int httpPort) {
        this(sql, httpPort, false, Optional.empty());
    }

    public static ClientSettings from(Map<String, String> variables) throws IOException {
        Map<String, String> environment = Maps.filterValues(variables, value -> !Strings.isNullOrEmpty(value));
        Optional<String> host = Optional.ofNullable(environment.get("PGHOST"));
        Optional<Integer> port = port(environment, "PGPORT");
        // A local server's password goes to that server alone.
        Optional<LocalServer> local = LocalServer.running(environment).stream()
                .filter(server ->
                        host.isEmpty() || host.get().equals(server.host()) || THIS_MACHINE.contains(host.get()))
                .filter(server -> port.isEmpty() || port.get() == server.sqlPort())
                .findFirst();
        String address = local.map(LocalServer::host).or(() -> host).orElse("127.0.0.1");
        Optional<Path> authority = Optional.ofNullable(environment.get("PGSSLROOTCERT"))
                .map(Path::of)
                .or(() -> local.flatMap(LocalServer::authority));
        boolean https = switch (environment.getOrDefault("PGSSLMODE", "prefer")) {
            case "disable" -> false;
            case "allow", "prefer" ->
                authority.isPresent() || (local.isEmpty() && TlsOptions.Mode.AUTO.covers(address));
            default -> true;
        };
        return new ClientSettings(
                new Endpoint(
                        address,
                        port.or(() -> local.map(LocalServer::sqlPort)).orElse(DEFAULT_SQL_PORT),
                        environment.getOrDefault("PGDATABASE", "mart"),
                        environment.getOrDefault("PGUSER", "admin"),
                        password(environment, local)),
                port(environment, "MART_HTTP_PORT")
                        .or(() -> local.map(LocalServer::httpPort))
                        .orElse(DEFAULT_HTTP_PORT),
                https,
                authority);
    }

    /// Where this user's commands keep what they remember.
    public static Path stateFolder(Map<String, String> environment) {
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(environment.getOrDefault("XDG_STATE_HOME", home + "/.local/state"), "mart");
    }

    private static Optional<Integer> port(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable)).map(text -> {
            Integer port = Ints.tryParse(text);
            checkArgument(
                    port != null && port > 0 && port <= 0xFFFF, "%s is \"%s\", which is not a port", variable, text);
            return port;
        });
    }

    private static String password(Map<String, String> environment, Optional<LocalServer> local) throws IOException {
        String given = environment.get("PGPASSWORD");
        if (given != null) {
            return given;
        }
        Optional<Path> file = local.map(LocalServer::passwordFile).filter(Files::isReadable);
        return file.isPresent()
                ? Files.readString(file.get()).strip()
                : environment.getOrDefault("MART_ADMIN_PASSWORD", "");
    }

    /// Connects, or fails with advice.
    public Connection connect() throws SQLException {
        try {
            return sql.connect();
        } catch (SQLException e) {
            if (e.getCause() instanceof ConnectException) {
                throw new SQLException(
                        "no server answers at %s. Run \"mart start\", or set PGHOST and PGPORT.".formatted(sql), e);
            }
            if (sql.password().isEmpty() && e.getCause() == null) {
                throw new SQLException("no password is known for %s. Set PGPASSWORD.".formatted(sql), e);
            }
            throw e;
        }
    }
}
