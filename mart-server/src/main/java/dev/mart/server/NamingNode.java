package dev.mart.server;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import dev.mart.node.WorkerOptions;
import dev.mart.server.auth.AdminPassword;
import dev.mart.server.auth.ClientTls;
import dev.mart.server.auth.Passwords;
import dev.mart.server.auth.ScramVerifier;
import dev.mart.server.cluster.Database;
import dev.mart.server.http.HttpListener;
import dev.mart.server.importer.Importer;
import dev.mart.server.imports.Imports;
import dev.mart.server.pgwire.SqlListener;
import dev.mart.server.planner.Planner;
import dev.mart.server.session.Sessions;
import dev.mart.server.warmup.Rehearsal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A naming node: the database, and the listeners through which clients reach it.
public final class NamingNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NamingNode.class);

    private final Closer parts;
    private final Database database;
    private final Sessions sessions;
    private final Importer importer;
    private final ClientTls tls;
    private final SqlListener sql;
    private final HttpListener http;

    private NamingNode(NamingOptions options, Closer parts) throws IOException {
        this.parts = parts;
        Rehearsal.start();

        database = Database.start(options.database());
        parts.register(database::close);
        database.createUserIfAbsent(AdminPassword.USER, () -> firstVerifier(options));
        sessions = new Sessions(
                database,
                new Planner(),
                new Imports(database, options.database().node().secret()));
        parts.register(sessions::close);
        importer = new Importer(database, sessions, options.imports());
        parts.register(importer::close);
        Passwords passwords = new Passwords(database::passwordVerifier, database::access);
        WorkerOptions node = options.database().node();
        tls = ClientTls.of(node.tls(), options.sql().getAddress(), node.secret(), node.data(), () -> hostNames(node));
        sql = new SqlListener(options.sql(), tls, sessions, passwords);
        parts.register(sql::close);
        http = new HttpListener(
                options.http(), tls, database, sessions, passwords, node.data().resolve("tmp/uploads"));
        parts.register(http::close);
    }

    /// Waits for ZooKeeper, and returns once both ports are open. SQL is served when [#isReady].
    public static NamingNode start(NamingOptions options) throws IOException {
        Closer parts = Closer.create();
        try {
            return new NamingNode(options, parts);
        } catch (IOException | RuntimeException e) {
            try (parts) {
                throw e;
            }
        }
    }

    private static String firstVerifier(NamingOptions options) {
        String given = options.adminPassword();
        return ScramVerifier.of(
                        given != null
                                ? given
                                : AdminPassword.generate(
                                        options.database().node().data()))
                .encode();
    }

    /// What a client may call this machine.
    private static Collection<String> hostNames(WorkerOptions node) {
        Set<String> names = new LinkedHashSet<>(List.of("localhost"));
        node.advertise().map(HostAndPort::getHost).ifPresent(names::add);
        try {
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLinkLocalAddress())
                    .forEach(address -> names.add(address.getHostAddress().replaceFirst("%.*", "")));
            names.add(InetAddress.getLocalHost().getHostName());
        } catch (IOException e) {
            LOG.warn("The certificate for clients names only {}: {}", names, e.toString());
        }
        return names;
    }

    /// Whether the ports take TLS.
    public boolean offersTls() {
        return tls.offered().isPresent();
    }

    public Database database() {
        return database;
    }

    public Sessions sessions() {
        return sessions;
    }

    public Importer importer() {
        return importer;
    }

    public boolean isReady() {
        return database.isReady();
    }

    public int sqlPort() {
        return sql.port();
    }

    public HttpListener http() {
        return http;
    }

    public int httpPort() {
        return http.port();
    }

    /// Ends the sessions, then stops the database.
    @Override
    public void close() {
        try {
            parts.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
