package dev.mart.server.settings;

import static dev.mart.server.settings.Syntaxes.BOOLEAN;
import static dev.mart.server.settings.Syntaxes.DURATION;
import static dev.mart.server.settings.Syntaxes.integer;
import static dev.mart.server.settings.Syntaxes.oneOf;
import static dev.mart.server.settings.Syntaxes.only;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.Batch;
import dev.mart.server.planner.PlannerSettings;
import dev.mart.server.settings.Setting.Scope;
import dev.mart.server.settings.Setting.Syntax;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/// Declares every setting. A test holds docs/settings.md against this list.
public final class Settings {
    private static final SortedMap<String, Setting<?>> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /// As in PostgreSQL, READ UNCOMMITTED behaves as READ COMMITTED.
    private static final Syntax<String> ISOLATION = oneOf("read committed", "read uncommitted");

    public static final Setting<Long> JOIN_GRID_MAXROW = session(
            "join.grid.maxrow",
            integer(0, Long.MAX_VALUE),
            "1000000000",
            "Stops a query when one of its joins has made more rows than this; 0 is off.");
    public static final Setting<Long> JOIN_BROADCAST_MAXROW = session(
            "join.broadcast.maxrow",
            integer(0, Long.MAX_VALUE),
            Long.toString(PlannerSettings.DEFAULT.broadcastMaxRows()),
            "The largest fact-side input, in rows, that may be sent to every worker for one query.");
    public static final Setting<Long> QUERY_MEMORY_LIMIT = session(
            "query_memory_limit",
            Syntaxes.MEMORY,
            "0",
            "The memory that one query may hold on each node before it spills; 0 leaves it to the node.");
    public static final Setting<Long> BATCH_ROWS = session(
            "batch_rows",
            integer(1, 65_536),
            Integer.toString(Batch.TARGET_ROWS),
            "The rows that operators pass on at a time.");
    public static final Setting<Duration> STATEMENT_TIMEOUT = session(
            "statement_timeout", DURATION, "0", "Cancels a statement that runs for longer than this; 0 is off.");
    public static final Setting<Duration> IDLE_IN_TRANSACTION_TIMEOUT = session(
            "idle_in_transaction_session_timeout",
            DURATION,
            "1h",
            "Ends a session that waits in a transaction for longer than this; 0 is off.");
    public static final Setting<Duration> IDLE_SESSION_TIMEOUT = session(
            "idle_session_timeout",
            DURATION,
            "0",
            "Ends a session that waits outside a transaction for longer than this; 0 is off.");
    public static final Setting<Duration> CLIENT_WRITE_TIMEOUT = session(
            "client_write_timeout",
            DURATION,
            "10min",
            "Ends a session whose client reads none of its result for longer than this; 0 is off.");
    public static final Setting<Long> MAX_RUNNING_QUERIES = declare(
            "max_running_queries",
            Scope.CLUSTER,
            integer(1, 10_000),
            "32",
            "The most queries that run at once; further ones wait.");
    public static final Setting<Long> MAX_WAITING_QUERIES = declare(
            "max_waiting_queries",
            Scope.CLUSTER,
            integer(0, 10_000),
            "400",
            "The most queries that wait to run; further ones are refused.");
    public static final Setting<ZoneId> TIME_ZONE = session(
            "TimeZone",
            Syntaxes.TIME_ZONE,
            "UTC",
            "The time zone in which timestamps with time zone are read and shown.");
    public static final Setting<String> SEARCH_PATH = session(
            "search_path",
            Syntaxes.SCHEMAS,
            "\"$user\", public",
            "The schemas in which names without a schema are looked up.");
    public static final Setting<String> APPLICATION_NAME =
            session("application_name", Syntaxes.LABEL, "", "The name shown beside the session's queries.");
    public static final Setting<String> CLIENT_MIN_MESSAGES = session(
            "client_min_messages",
            oneOf("debug5", "debug4", "debug3", "debug2", "debug1", "log", "notice", "warning", "error"),
            "notice",
            "The least severe message that is sent to the client.");
    public static final Setting<String> SESSION_AUTHORIZATION =
            fixed("session_authorization", "", "The user who signed in.");

    /// The value of [#ROLE] while the user acts as themselves.
    public static final String NO_ROLE = "none";

    public static final Setting<String> ROLE =
            session("role", Syntaxes.TEXT, NO_ROLE, "The role that the session has taken on.");
    static final Setting<String> IS_SUPERUSER = fixed("is_superuser", "on", "Whether the user is an administrator.");
    public static final Setting<Boolean> READ_ONLY = declare(
            "transaction_read_only", Scope.TRANSACTION, BOOLEAN, "off", "Whether this transaction refuses to write.");
    public static final Setting<Boolean> DEFAULT_READ_ONLY =
            session("default_transaction_read_only", BOOLEAN, "off", "Whether new transactions refuse to write.");

    /// What clients are told at the start, and whenever it changes.
    public static final ImmutableList<Setting<?>> REPORTED = ImmutableList.of(
            APPLICATION_NAME,
            TIME_ZONE,
            DEFAULT_READ_ONLY,
            SESSION_AUTHORIZATION,
            session("client_encoding", Syntaxes.ENCODING, "UTF8", "The encoding of the client's text."),
            session("DateStyle", Syntaxes.DATE_STYLE, "ISO, MDY", "How dates are shown, and read where ambiguous."),
            session("IntervalStyle", oneOf("postgres"), "postgres", "How intervals are shown."),
            session(
                    "standard_conforming_strings",
                    only(BOOLEAN, "on"),
                    "on",
                    "Whether a backslash in '...' is an ordinary character."),
            fixed("server_version", "15.0", "The version of PostgreSQL that Mart follows."),
            fixed("server_encoding", "UTF8", "The encoding of stored text."),
            fixed("integer_datetimes", "on", "Whether binary timestamps are integers."),
            fixed("in_hot_standby", "off", "Whether the server is a read-only copy."),
            IS_SUPERUSER);

    /// The setting from which each setting of a transaction starts.
    static final ImmutableMap<Setting<?>, Setting<?>> TRANSACTION_DEFAULTS = ImmutableMap.of(
            READ_ONLY,
            DEFAULT_READ_ONLY,
            declare(
                    "transaction_isolation",
                    Scope.TRANSACTION,
                    ISOLATION,
                    "read committed",
                    "This transaction's isolation level."),
            session(
                    "default_transaction_isolation",
                    ISOLATION,
                    "read committed",
                    "The isolation level of new transactions."),
            declare(
                    "transaction_deferrable",
                    Scope.TRANSACTION,
                    BOOLEAN,
                    "off",
                    "As in PostgreSQL, means nothing at READ COMMITTED."),
            session("default_transaction_deferrable", BOOLEAN, "off", "Whether new transactions are deferrable."));

    /// The most sessions that a naming node serves at once.
    public static final int MAX_CONNECTIONS = 500;

    /// The last sessions are for superusers, so that one can still get in to end the others.
    public static final int RESERVED_CONNECTIONS = 3;

    static {
        session("extra_float_digits", integer(1, 3), "1", "Above 0, floats are shown in their shortest exact form.");
        session("lock_timeout", only(DURATION, "0"), "0", "Waits for locks are limited by statement_timeout instead.");
        fixed("password_encryption", "scram-sha-256", "How passwords are stored.");
        fixed("server_version_num", "150000", "The version of PostgreSQL that Mart follows, as a number.");
        fixed("lc_collate", "C", "How text is ordered.");
        fixed(
                "max_connections",
                Integer.toString(MAX_CONNECTIONS),
                "The most sessions that a naming node serves at once.");
        fixed("default_table_access_method", "heap", "The access method that the catalog shows for tables.");
        fixed("max_index_keys", "32", "The most columns of a key that JDBC lists.");
        fixed("max_identifier_length", "63", "The longest name, in bytes.");
    }

    private Settings() {}

    /// In the order of their names.
    public static Collection<Setting<?>> all() {
        return Collections.unmodifiableCollection(BY_NAME.values());
    }

    /// Letter case does not matter.
    public static Setting<?> named(String name) {
        Setting<?> setting = BY_NAME.get(name);
        if (setting == null) {
            throw SqlError.of(SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"", name);
        }
        return setting;
    }

    private static <T> Setting<T> session(String name, Syntax<T> syntax, String builtIn, String description) {
        return declare(name, Scope.SESSION, syntax, builtIn, description);
    }

    private static Setting<String> fixed(String name, String value, String description) {
        return declare(name, Scope.FIXED, Syntaxes.TEXT, value, description);
    }

    private static <T> Setting<T> declare(
            String name, Scope scope, Syntax<T> syntax, String builtIn, String description) {
        Setting<T> setting = new Setting<>(name, scope, syntax, builtIn, description);
        BY_NAME.put(name, setting);
        return setting;
    }
}
