package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.session.Portal;
import dev.mart.server.session.Prepared;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The statements and portals that one client has named.
final class Statements {
    private static final int MAX_STATEMENTS = 10_000;
    private static final int MAX_PORTALS = 1_000;

    /// A prepared statement, with the OID that the client knows each parameter's type by.
    record Statement(Prepared prepared, List<Integer> parameterTypes) {}

    /// A portal, with the formats that its results were asked for in.
    record BoundPortal(Portal portal, Formats formats) {}

    private final Map<String, Statement> statements = new HashMap<>();
    private final Map<String, BoundPortal> portals = new HashMap<>();

    void add(String name, Statement statement) {
        if (statements.containsKey(name)) {
            throw SqlError.of(SqlState.DUPLICATE_PREPARED_STATEMENT, "prepared statement \"%s\" already exists", name);
        }
        if (statements.size() >= MAX_STATEMENTS && !name.isEmpty()) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a session can have at most %d prepared statements",
                    MAX_STATEMENTS);
        }
        statements.put(name, statement);
    }

    Statement statement(String name) {
        Statement statement = statements.get(name);
        if (statement == null) {
            throw SqlError.of(
                    SqlState.INVALID_SQL_STATEMENT_NAME,
                    "%s does not exist",
                    name.isEmpty() ? "unnamed prepared statement" : "prepared statement \"" + name + "\"");
        }
        return statement;
    }

    void closeStatement(String name) {
        statements.remove(name);
    }

    void closeNamedStatements() {
        statements.keySet().removeIf(name -> !name.isEmpty());
    }

    void add(String name, BoundPortal portal) {
        // Portals close by themselves when their transaction ends.
        portals.values().removeIf(other -> other.portal().isClosed());
        if (portals.containsKey(name)) {
            throw SqlError.of(SqlState.DUPLICATE_CURSOR, "cursor \"%s\" already exists", name);
        }
        if (portals.size() >= MAX_PORTALS) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED, "a session can have at most %d open portals", MAX_PORTALS);
        }
        portals.put(name, portal);
    }

    BoundPortal portal(String name) {
        BoundPortal bound = portals.get(name);
        if (bound == null || bound.portal().isClosed()) {
            throw SqlError.of(SqlState.INVALID_CURSOR_NAME, "portal \"%s\" does not exist", name);
        }
        return bound;
    }

    void closePortal(String name) {
        BoundPortal bound = portals.remove(name);
        if (bound != null) {
            bound.portal().close();
        }
    }
}
