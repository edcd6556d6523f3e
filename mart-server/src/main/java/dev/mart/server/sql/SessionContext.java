package dev.mart.server.sql;

import dev.mart.server.system.ServerState;
import java.time.Instant;

/// What a statement's meaning may depend on, besides the catalog.
public interface SessionContext {
    /// The value that SHOW gives. Fails with 42704 if there is no such setting.
    String setting(String name);

    /// The user who signed in.
    String user();

    /// The role whose rights count: the user, unless SET ROLE has named another.
    default String role() {
        return user();
    }

    /// The id that the client was given for cancelling.
    int processId();

    Instant transactionStart();

    Instant statementStart();

    ServerState server();
}
