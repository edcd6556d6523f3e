package dev.mart.server.sql;

import dev.mart.server.system.ServerState;
import java.time.Instant;

/// The administrator's session in UTC, stopped at the epoch, for binding without a server.
public class FixedSession implements SessionContext {
    @Override
    public String setting(String name) {
        return name.equals("search_path") ? "public" : "UTC";
    }

    @Override
    public String user() {
        return "admin";
    }

    @Override
    public ServerState server() {
        throw new IllegalStateException("there is no server");
    }

    @Override
    public int processId() {
        return 1;
    }

    @Override
    public Instant transactionStart() {
        return Instant.EPOCH;
    }

    @Override
    public Instant statementStart() {
        return Instant.EPOCH;
    }
}
