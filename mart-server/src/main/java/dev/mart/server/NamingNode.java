package dev.mart.server;

import dev.mart.server.cluster.Database;
import dev.mart.server.http.HttpListener;
import java.io.IOException;

/// A naming node: the database, and the listeners through which clients reach it.
public final class NamingNode implements AutoCloseable {
    private final Database database;
    private final HttpListener http;

    private NamingNode(Database database, HttpListener http) {
        this.database = database;
        this.http = http;
    }

    /// Waits for ZooKeeper, and returns once both ports are open. SQL is served when [#isReady].
    public static NamingNode start(NamingOptions options) throws IOException {
        Database database = Database.start(options.database());
        return new NamingNode(
                database,
                HttpListener.start(
                        options.http().getHostString(), options.http().getPort(), database::isReady));
    }

    public Database database() {
        return database;
    }

    public boolean isReady() {
        return database.isReady();
    }

    public int sqlPort() {
        return 0;
    }

    public int httpPort() {
        return http.port();
    }

    @Override
    public void close() {
        http.close();
        database.close();
    }
}
