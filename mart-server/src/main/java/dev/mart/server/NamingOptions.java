package dev.mart.server;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.server.cluster.DatabaseOptions;
import dev.mart.server.importer.ImportFolders;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/// How to run a naming node. Port 0 picks a free one.
///
/// @param sql where PostgreSQL clients connect
/// @param http where `/health` and the REST API are served
/// @param adminPassword the first administrator's, or null to make one up; only a cluster's first start reads it
public record NamingOptions(
        DatabaseOptions database,
        InetSocketAddress sql,
        InetSocketAddress http,
        @Nullable String adminPassword,
        ImportFolders imports) {
    public NamingOptions {
        checkArgument(adminPassword == null || !adminPassword.isEmpty(), "the admin password is empty");
    }

    public NamingOptions(
            DatabaseOptions database, InetSocketAddress sql, InetSocketAddress http, @Nullable String adminPassword) {
        this(database, sql, http, adminPassword, ImportFolders.NONE);
    }

    @Override
    public String toString() {
        return "naming node at " + sql;
    }
}
