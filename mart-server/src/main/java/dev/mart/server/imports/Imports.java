package dev.mart.server.imports;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.cluster.Database;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Defines, changes and queues imports. Each call is a commit of its own. Callers check who may make it.
public final class Imports {
    private static final int MAX_IMPORTS = 500;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,62}");
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    private final Database database;
    private final PasswordVault vault;
    private volatile Runnable listener = () -> {};

    public Imports(Database database, ClusterSecret secret) {
        this.database = database;
        vault = new PasswordVault(secret);
    }

    /// Has `listener` told of each change made here.
    public void onChange(Runnable listener) {
        this.listener = listener;
    }

    public List<ImportInfo> all() {
        ClusterState state = database.state();
        return state.imports().values().stream()
                .map(stored -> info(stored, state.catalog()))
                .toList();
    }

    public ImportInfo get(String name) {
        ClusterState state = database.state();
        return info(require(state, name), state.catalog());
    }

    public boolean exists(String name) {
        return database.state().imports().containsKey(name);
    }

    public void create(String name, String owner, QualifiedName into, Map<String, String> options) {
        if (!NAME.matcher(name).matches()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "an import's name must have from 1 to 63 letters, digits, \"_\" and \"-\"");
        }
        commit(state -> {
            if (state.imports().containsKey(name)) {
                throw duplicate(name);
            }
            if (state.imports().size() >= MAX_IMPORTS) {
                throw SqlError.of(
                        SqlState.PROGRAM_LIMIT_EXCEEDED, "a cluster cannot have more than %d imports", MAX_IMPORTS);
            }
            StoredImport blank = new StoredImport(name, owner, into, Map.of(), null, false, null, List.of());
            return state.with(configured(blank, options, List.of(), state.catalog()));
        });
    }

    /// Sets some options, and takes the `removed` ones back to their defaults. The watermark stays.
    public void alter(String name, Map<String, String> options, Collection<String> removed) {
        commit(state -> state.with(configured(requireIdle(state, name), options, removed, state.catalog())));
    }

    /// A paused import can still be run by hand. Times that pass while it is paused are not made up for.
    public void setPaused(String name, boolean paused) {
        change(name, stored -> stored.paused() == paused ? stored : scheduled(stored, paused));
    }

    /// Forgets the watermark, so that the next run reads the whole source.
    public void restart(String name) {
        commit(state -> state.with(
                Progress.forget(state.catalog(), requireIdle(state, name).name())));
    }

    public void drop(String name) {
        commit(state ->
                state.withoutImport(requireIdle(state, name).name()).with(Progress.forget(state.catalog(), name)));
    }

    /// Returns the run that will read the source as it is now, or later.
    public ImportRun queue(String name) {
        return change(name, stored -> stored.queueing(ImportRun.Cause.MANUAL, System.currentTimeMillis()))
                .runs()
                .getFirst();
    }

    /// A run that is already committing may still succeed.
    public void cancel(String name) {
        change(name, stored -> stored.cancelling(System.currentTimeMillis()));
    }

    /// Runs the import, and returns how many rows that added or changed. Cancelling the wait cancels the run.
    public long run(String name, Cancellation cancellation) {
        ImportRun run = queue(name);
        while (!run.hasEnded()) {
            try {
                cancellation.check();
            } catch (SqlError reason) {
                if (reason.state() == SqlState.QUERY_CANCELED) {
                    cancel(name);
                }
                throw reason;
            }
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
            run = require(database.state(), name).run(run.id()).orElseThrow(() -> missing(name));
        }
        if (run.state() != ImportRun.State.SUCCEEDED) {
            throw run.failure() == null ? cancelled() : run.failure().toError();
        }
        return run.rows();
    }

    /// The password with which to connect to `source`, which is the import's.
    public @Nullable String password(StoredImport stored, ImportSource.Jdbc source) {
        return stored.sealedPassword() == null ? null : vault.open(stored.sealedPassword(), source.url());
    }

    public static SqlError cancelled() {
        return SqlError.of(SqlState.QUERY_CANCELED, "the import was cancelled");
    }

    public static SqlError missing(String name) {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "import \"%s\" does not exist", name);
    }

    public static SqlError duplicate(String name) {
        return SqlError.of(SqlState.DUPLICATE_OBJECT, "import \"%s\" already exists", name);
    }

    private static ImportInfo info(StoredImport stored, Catalog catalog) {
        return ImportInfo.of(
                stored, Progress.find(catalog, stored).map(Progress::watermark).orElse(null));
    }

    private StoredImport configured(
            StoredImport old, Map<String, String> given, Collection<String> removed, Catalog catalog) {
        Map<String, String> options = new HashMap<>(old.options());
        options.keySet().removeAll(removed);
        options.putAll(given);
        String password = options.remove(OptionReader.PASSWORD);
        String url = options.getOrDefault(OptionReader.URL, "");
        String sealed = removed.contains(OptionReader.PASSWORD) ? null : old.sealedPassword();
        if (password != null) {
            sealed = vault.seal(OptionReader.checkPassword(password), url);
        } else if (sealed != null && !url.equals(old.options().get(OptionReader.URL))) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "a stored password is only sent to the url that it was given for")
                    .hint("Set or reset the password along with the url.");
        }
        StoredImport changed = old.withOptions(options, sealed);
        var _ = Target.of(catalog, changed.into(), ImportSpec.of(changed));
        return scheduled(changed, changed.paused());
    }

    private static StoredImport scheduled(StoredImport stored, boolean paused) {
        return stored.withSchedule(
                paused, paused ? null : ImportSpec.of(stored).nextRunAfter(System.currentTimeMillis()));
    }

    @CanIgnoreReturnValue
    private StoredImport change(String name, UnaryOperator<StoredImport> change) {
        return require(commit(state -> state.with(change.apply(require(state, name)))), name);
    }

    @CanIgnoreReturnValue
    private ClusterState commit(UnaryOperator<ClusterState> change) {
        ClusterState after = database.commit(change);
        listener.run();
        return after;
    }

    private static StoredImport require(ClusterState state, String name) {
        return Optional.ofNullable(state.imports().get(name)).orElseThrow(() -> missing(name));
    }

    private static StoredImport requireIdle(ClusterState state, String name) {
        StoredImport stored = require(state, name);
        if (stored.unfinishedRun().isPresent()) {
            throw SqlError.of(SqlState.OBJECT_IN_USE, "import \"%s\" is running", name)
                    .hint("Pause it, and then wait for the run or cancel it.");
        }
        return stored;
    }
}
