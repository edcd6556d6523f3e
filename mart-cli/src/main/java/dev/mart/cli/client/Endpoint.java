package dev.mart.cli.client;

import com.google.common.net.HostAndPort;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.ds.PGSimpleDataSource;

/// Where a server of the PostgreSQL protocol listens, and how to log in to it.
public record Endpoint(String host, int port, String database, String user, String password) {
    /// The administrator of a Mart on this machine.
    public static Endpoint localMart(int port, String password) {
        return new Endpoint("127.0.0.1", port, "mart", "admin", password);
    }

    public Endpoint as(String otherUser, String otherPassword) {
        return new Endpoint(host, port, database, otherUser, otherPassword);
    }

    /// A new data source, whose driver settings the caller may change.
    public PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerNames(new String[] {host});
        source.setPortNumbers(new int[] {port});
        source.setDatabaseName(database);
        source.setUser(user);
        source.setPassword(password);
        return source;
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://" + HostAndPort.fromParts(host, port) + "/" + database;
    }

    public Connection connect() throws SQLException {
        return dataSource().getConnection();
    }

    @Override
    public String toString() {
        return "postgresql://%s@%s:%d/%s".formatted(user, host, port, database);
    }
}
