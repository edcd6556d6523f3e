package dev.mart.server.session;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Setting;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.ParsedStatement;
import dev.mart.server.system.ServerState;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's use of the database. Except where it says otherwise, only the client's own thread calls it. After
/// anything has thrown, that thread must call [#fail].
public final class Session implements AutoCloseable {
    private final Sessions sessions;
    private final Role user;
    private final int processId;
    private final int cancelKey;
    private final SessionSettings settings;
    private final Notices notices;
    private final TransactionBlock block;
    private final CommandRunner commands;
    private final Watchdog watchdog;
    private final NamedCursors cursors;
    private final Client client;

    private final Instant start = Instant.now();
    private volatile String application;

    Session(Sessions sessions, Role user, int processId, int cancelKey, SessionSettings settings, Client client) {
        this.sessions = sessions;
        this.user = user;
        this.processId = processId;
        this.cancelKey = cancelKey;
        this.settings = settings;
        notices = new Notices(client, settings);
        block = new TransactionBlock(sessions.database(), settings, notices, processId);
        this.client = client;
        cursors = new NamedCursors(block, this::startCursor);
        commands = new CommandRunner(sessions, block, settings, client, notices, cursors);
        watchdog = new Watchdog(sessions.timer());

        application = settings.get(Settings.APPLICATION_NAME);
    }

    /// Runs the statements of a script, and returns how many there were. Unless they say otherwise they are one
    /// transaction, which commits before the last is reported complete.
    public int run(String sql, Results results) {
        List<ParsedStatement> statements = sessions.parse(sql);
        for (int i = 0; i < statements.size(); i++) {
            String tag;
            try (Portal portal = bind(new Prepared(sql, statements.get(i), List.of()), List.of())) {
                block.setInScript(statements.size() > 1);
                tag = execute(
                                portal,
                                Portal.ALL_ROWS,
                                columns ->
                                        results.rows(columns, portal.prepared().origins()))
                        .orElseThrow();
            }
            if (i == statements.size() - 1) {
                sync();
            }
            results.complete(tag);
        }
        if (statements.isEmpty()) {
            sync();
        }
        return statements.size();
    }

    /// A parameter whose type is null, or not given, takes its type from where it is used.
    public Prepared prepare(String sql, List<@Nullable SqlType> parameterTypes) {
        List<ParsedStatement> statements = sessions.parse(sql);
        if (statements.size() > 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
        }
        if (statements.isEmpty()) {
            return Prepared.EMPTY;
        }
        Prepared prepared = new Prepared(sql, statements.getFirst(), parameterTypes);
        block.admit(prepared);
        refresh(prepared);
        return prepared;
    }

    /// The portal lasts until it is closed or its transaction ends.
    public Portal bind(Prepared prepared, List<Value> parameters) {
        block.admit(prepared);
        if (prepared.columns().isPresent()) {
            refresh(prepared);
        }
        return new Portal(prepared, parameters, block, sessions.activity());
    }

    /// Runs a portal until it has given `maxRows` more rows, to the sink that `sinks` makes for its columns. Returns
    /// the command's tag, or nothing if it stopped at that limit.
    public Optional<String> execute(Portal portal, long maxRows, Function<List<Column>, Sink> sinks) {
        block.admit(portal.prepared());
        Supplier<Optional<String>> work = () -> portal.execute(commands, context(), maxRows, sinks);
        try {
            // A cancellation that came too late to stop a commit must not make it look failed.
            return portal.prepared().endsTransaction()
                    ? work.get()
                    : watchdog.watch(portal.cancellation(), settings.get(Settings.STATEMENT_TIMEOUT), work);
        } finally {
            application = settings.get(Settings.APPLICATION_NAME);
            notices.deliver();
        }
    }

    /// The portal behind a cursor that SQL has declared.
    public Optional<Portal> cursor(String name) {
        return cursors.find(name);
    }

    /// Commits, unless BEGIN has opened a block.
    public void sync() {
        block.endImplicit();
    }

    /// Rolls the transaction back, as far as its last savepoint. If BEGIN opened it, only COMMIT and ROLLBACK are taken
    /// from now on.
    public void fail() {
        block.fail();
    }

    /// For the server's own work, which may add to the open transaction what SQL cannot.
    public Transaction transaction() {
        return block.transaction();
    }

    public TransactionStatus status() {
        return block.status();
    }

    public String show(Setting<?> setting) {
        return settings.show(setting);
    }

    public ZoneId zone() {
        return settings.get(Settings.TIME_ZONE);
    }

    /// Whether it has neither a transaction nor a cursor that has outlived one.
    public boolean holdsNothing() {
        return status() == TransactionStatus.IDLE && !cursors.isAnyOpen();
    }

    /// How long the client may now stay silent; zero for ever.
    public Duration idleTimeout() {
        return settings.get(holdsNothing() ? Settings.IDLE_SESSION_TIMEOUT : Settings.IDLE_IN_TRANSACTION_TIMEOUT);
    }

    /// How long the client may leave its result unread; zero for ever.
    public Duration writeTimeout() {
        return settings.get(Settings.CLIENT_WRITE_TIMEOUT);
    }

    /// The user who signed in.
    public String user() {
        return user.name();
    }

    public int processId() {
        return processId;
    }

    /// The secret that a cancel request must hold.
    public int cancelKey() {
        return cancelKey;
    }

    /// Cancels the running statement, if there is one. Any thread may call it.
    public void cancel() {
        watchdog.cancel(Watchdog.cancelledByUser());
    }

    /// Cancels the running statement and every later one. Any thread may call it.
    public void terminate(SqlError reason) {
        watchdog.terminate(reason);
    }

    /// Throws if the running statement was cancelled. Any thread may call it.
    public void checkCancelled() {
        watchdog.check();
    }

    @Override
    public void close() {
        try {
            cursors.close(null);
            block.close();
        } finally {
            sessions.closed(this);
        }
    }

    /// Any thread may call it.
    ServerState.Backend describe(ServerState.@Nullable Statement latest) {
        TransactionStatus status = block.status();
        String state = watchdog.isWatching()
                ? "active"
                : switch (status) {
                    case IDLE -> "idle";
                    case IMPLICIT, IN_BLOCK -> "idle in transaction";
                    case FAILED -> "idle in transaction (aborted)";
                };
        return new ServerState.Backend(
                processId,
                user.name(),
                user.id(),
                application,
                start,
                state,
                status == TransactionStatus.IDLE ? null : block.startTime(),
                latest);
    }

    /// Terminates the session and ends its connection. Any thread may call it.
    void disconnect(SqlError reason) {
        terminate(reason);
        client.disconnect(reason);
    }

    private Portal startCursor(Prepared query, List<Value> parameters) {
        Portal portal = bind(query, parameters);
        portal.open(commands, context());
        return portal;
    }

    private void refresh(Prepared prepared) {
        try (Snapshot snapshot =
                prepared.endsTransaction() ? null : block.transaction().snapshot()) {
            prepared.refresh(snapshot == null ? Catalog.EMPTY : snapshot.catalog(), context());
        }
    }

    private BindingContext context() {
        return new BindingContext(
                settings,
                user.id(),
                processId,
                block.startTime(),
                Instant.now(),
                new SessionView(sessions, settings),
                cursors);
    }
}
