package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.server.sql.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// The cursors that a session has declared in SQL. Each is a portal, and ends with its transaction unless it is held.
final class NamedCursors {
    private static final int MAX_CURSORS = 1_000;

    private final Map<String, Portal> portals = new HashMap<>();
    private final TransactionBlock block;
    private final BiFunction<Prepared, List<Value>, Portal> starter;

    /// `starter` gives a portal that has taken its snapshot and returned no row yet.
    NamedCursors(TransactionBlock block, BiFunction<Prepared, List<Value>, Portal> starter) {
        this.block = block;
        this.starter = starter;
    }

    void declare(Command.Declare declare, List<Value> parameters) {
        if (!block.isOpenEnded() && !declare.hold()) {
            throw SqlError.of(
                    SqlState.NO_ACTIVE_SQL_TRANSACTION, "DECLARE CURSOR can only be used in transaction blocks");
        }
        portals.values().removeIf(Portal::isClosed);
        if (portals.containsKey(declare.name())) {
            throw SqlError.of(SqlState.DUPLICATE_CURSOR, "cursor \"%s\" already exists", declare.name());
        }
        if (portals.size() >= MAX_CURSORS) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a session can have at most %d cursors", MAX_CURSORS);
        }
        Prepared query = new Prepared(
                declare.sql(), declare.query(), new ArrayList<@Nullable SqlType>(declare.parameterTypes()));
        Portal portal = starter.apply(query, parameters);
        portals.put(declare.name(), portal);
        if (declare.hold()) {
            block.hold(portal);
        }
    }

    boolean isAnyOpen() {
        return !portals.values().stream().allMatch(Portal::isClosed);
    }

    Optional<Portal> find(String name) {
        return Optional.ofNullable(portals.get(name)).filter(portal -> !portal.isClosed());
    }

    Portal require(String name) {
        return find(name)
                .orElseThrow(() -> SqlError.of(SqlState.INVALID_CURSOR_NAME, "cursor \"%s\" does not exist", name));
    }

    /// A null name stands for all.
    void close(@Nullable String name) {
        (name == null ? List.copyOf(portals.values()) : List.of(require(name))).forEach(Portal::close);
    }
}
