package dev.mart.server.session;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.cluster.Database;
import dev.mart.server.imports.Imports;
import dev.mart.server.planner.Planner;
import dev.mart.server.settings.ClusterSettings;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.ParsedStatement;
import dev.mart.server.sql.Redaction;
import dev.mart.server.sql.SqlParser;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A naming node's sessions, and what they share.
public final class Sessions implements AutoCloseable {
    /// The name of the one database.
    public static final String DATABASE = "mart";

    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final int MAX_CACHED_STATEMENT_CHARS = 16 << 10;
    private static final int MAX_CACHED_CHARS = 256 << 10;

    /// Parsing, binding and planning recurse. Only the pages that are used take memory.
    private static final long STACK_BYTES = 64 << 20;

    private final Database database;
    private final ActivityLog activity = new ActivityLog();
    private final Planner planner;
    private final Imports imports;
    private final ClusterSettings settings;
    private final QueryQueue queue;
    private final Map<Integer, Session> byProcessId = new ConcurrentHashMap<>();
    private final SecureRandom random = new SecureRandom();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("statement-timer").factory());
    private final LoadingCache<String, List<ParsedStatement>> parsed = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_CHARS)
            .<String, List<ParsedStatement>>weigher((sql, _) -> sql.length() + 1)
            .executor(Runnable::run)
            .build(SqlParser::parse);
    private int lastProcessId;

    public Sessions(Database database, Planner planner, Imports imports) {
        this.imports = imports;
        this.database = database;
        this.planner = planner;
        settings = new ClusterSettings(database::settings, database::setSetting);
        queue = new QueryQueue(settings);
        timer.setRemoveOnCancelPolicy(true);
    }

    /// Makes threads to run sessions on. They are not virtual, so that a short statement need not wait for a
    /// carrier that a long query keeps busy.
    public static ThreadFactory threads(String prefix) {
        return Thread.ofPlatform()
                .daemon()
                .name(prefix, 1)
                .stackSize(STACK_BYTES)
                .factory();
    }

    /// Fails with 57P03, on which a client that was given several hosts tries the next, unless SQL can be served.
    public void requireServing() {
        if (!database.isLeader()) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "this naming node is not serving SQL")
                    .detail("It is starting, has lost ZooKeeper, or stands by while another leads.");
        }
    }

    /// Opens a session for a user who has proved who they are.
    public synchronized Session open(String user, Map<String, String> givenSettings, Client client) {
        if (byProcessId.size() >= Settings.MAX_CONNECTIONS) {
            throw SqlError.of(SqlState.TOO_MANY_CONNECTIONS, "sorry, too many clients already");
        }
        Role role = database.access().requireRole(user);
        if (byProcessId.size() >= Settings.MAX_CONNECTIONS - Settings.RESERVED_CONNECTIONS
                && !role.has(Role.Attribute.SUPERUSER)) {
            throw SqlError.of(SqlState.TOO_MANY_CONNECTIONS, "remaining connection slots are reserved for superusers");
        }
        if (role.connectionLimit() != Role.UNLIMITED
                && !role.has(Role.Attribute.SUPERUSER)
                && byProcessId.values().stream()
                                .filter(open -> open.user().equals(user))
                                .count()
                        >= role.connectionLimit()) {
            throw SqlError.of(SqlState.TOO_MANY_CONNECTIONS, "too many connections for role \"%s\"", user);
        }
        do {
            lastProcessId = lastProcessId % Integer.MAX_VALUE + 1;
        } while (byProcessId.containsKey(lastProcessId));
        Session session = new Session(
                this,
                role,
                lastProcessId,
                random.nextInt(),
                new SessionSettings(settings, database::access, role, givenSettings),
                client);
        byProcessId.put(lastProcessId, session);
        return session;
    }

    /// Cancels what a session is running, if the key is that session's.
    public void cancel(int processId, int cancelKey) {
        Session session = byProcessId.get(processId);
        if (session != null && session.cancelKey() == cancelKey) {
            session.cancel();
        }
    }

    public int count() {
        return byProcessId.size();
    }

    /// How many queries wait for their turn.
    public int waitingQueries() {
        return queue.waitingCount();
    }

    public ClusterSettings settings() {
        return settings;
    }

    public Imports imports() {
        return imports;
    }

    public ActivityLog activity() {
        return activity;
    }

    /// What to tell a client of a failure. One that is Mart's own fault is logged.
    public static SqlError explain(Throwable failure) {
        SqlError error = SqlError.from(failure);
        if (error.state() == SqlState.INTERNAL_ERROR || error.state() == SqlState.DATA_CORRUPTED) {
            LOG.error("A statement failed", error);
        }
        return error;
    }

    List<ParsedStatement> parse(String sql) {
        List<ParsedStatement> known = parsed.getIfPresent(sql);
        if (known != null) {
            return known;
        }
        return sql.length() > MAX_CACHED_STATEMENT_CHARS || Redaction.mayHoldPassword(sql)
                ? SqlParser.parse(sql)
                : parsed.get(sql);
    }

    Optional<Session> find(int processId) {
        return Optional.ofNullable(byProcessId.get(processId));
    }

    List<Session> all() {
        return List.copyOf(byProcessId.values());
    }

    Database database() {
        return database;
    }

    QueryQueue queue() {
        return queue;
    }

    Planner planner() {
        return planner;
    }

    ScheduledExecutorService timer() {
        return timer;
    }

    void closed(Session session) {
        byProcessId.remove(session.processId());
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
