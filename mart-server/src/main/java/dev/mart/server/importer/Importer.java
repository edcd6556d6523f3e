package dev.mart.server.importer;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.cluster.Chore;
import dev.mart.server.cluster.Database;
import dev.mart.server.imports.ImportSpec;
import dev.mart.server.imports.Imports;
import dev.mart.server.imports.Progress;
import dev.mart.server.session.Sessions;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Starts the runs that are due or queued, and records how they end. It keeps nothing that ZooKeeper does not, so a
/// new leader simply carries on: a run that it finds in progress has either left its [Progress], or left nothing.
public final class Importer implements AutoCloseable {
    private static final int MAX_RUNNING = 4;
    /// A run that takes its leader down with it must not do so for ever.
    private static final int MAX_INTERRUPTIONS = 3;
    private static final Duration TICK = Duration.ofMillis(250);
    /// How long a run waits for workers that may still be starting.
    private static final Duration READY_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
    private static final Set<SqlState> LEADER_LOST =
            EnumSet.of(SqlState.ADMIN_SHUTDOWN, SqlState.CANNOT_CONNECT_NOW, SqlState.TRANSACTION_RESOLUTION_UNKNOWN);
    private static final Logger LOG = LoggerFactory.getLogger(Importer.class);

    private final Database database;
    private final Job.Services services;
    private final ScheduledExecutorService thread = Chore.newThread("mart-importer");
    private final ExecutorService runners = Executors.newCachedThreadPool(Sessions.threads("import-"));
    private final Chore chore = new Chore("Scheduling imports", thread, this::advanceAll);
    /// By import, until the run's end is recorded.
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private volatile Consumer<String> stepListener = _ -> {};

    public Importer(Database database, Sessions sessions, ImportFolders folders) {
        this.database = database;
        services = new Job.Services(
                database,
                sessions,
                new Drivers(folders.drivers()),
                new FileImports(new ImportFolder(folders.files())),
                step -> stepListener.accept(step));
        sessions.imports().onChange(chore::request);
        chore.repeatEvery(TICK);
    }

    /// Has `listener` told of each step that a run is about to take, on the run's thread. If it throws, the run fails.
    public void onStep(Consumer<String> listener) {
        stepListener = listener;
    }

    private void advanceAll() {
        if (!database.isLeader()) {
            jobs.values().forEach(job -> job.stop(CatalogStore.notLeading()));
            return;
        }
        Map<String, StoredImport> imports = database.state().imports();
        jobs.entrySet()
                .removeIf(job -> job.getValue().isDone() && !job.getValue().isCurrentRunOf(imports.get(job.getKey())));
        imports.values().stream()
                .sorted(Comparator.comparingLong(stored ->
                        stored.unfinishedRun().map(ImportRun::queuedAt).orElse(0L)))
                .forEach(this::advance);
    }

    private void advance(StoredImport stored) {
        long now = System.currentTimeMillis();
        Job job = jobs.get(stored.name());
        ImportRun run = stored.unfinishedRun().orElse(null);
        if (job != null && !job.isDone()) {
            if (run != null && run.state() == ImportRun.State.CANCELLING) {
                job.stop(Imports.cancelled());
            }
        } else if (run == null) {
            if (isDue(stored, now)) {
                change(stored, (current, _) -> isDue(current, now) ? queueOnSchedule(current, now) : current);
            }
        } else if (run.state() != ImportRun.State.QUEUED) {
            Job finished = job != null && job.isCurrentRunOf(stored) ? job : null;
            change(stored, (current, catalog) -> settle(current, catalog, finished, now));
        } else if (jobs.size() < MAX_RUNNING
                && (database.isReady() || now - run.queuedAt() > READY_TIMEOUT.toMillis())) {
            start(stored, run, now);
        }
    }

    private static boolean isDue(StoredImport stored, long now) {
        return stored.nextRunAt() != null && stored.nextRunAt() <= now;
    }

    /// However many times have passed, one run makes up for them.
    private static StoredImport queueOnSchedule(StoredImport stored, long now) {
        return stored.queueing(ImportRun.Cause.SCHEDULE, now)
                .withSchedule(false, ImportSpec.of(stored).nextRunAfter(now));
    }

    private void start(StoredImport stored, ImportRun queued, long now) {
        ImportRun started = queued.started(now);
        StoredImport after =
                change(stored, (current, _) -> current.runs().contains(queued) ? current.with(started) : current);
        if (after != null && after.runs().contains(started)) {
            Job job = new Job(services, after, started);
            jobs.put(stored.name(), job);
            runners.execute(() -> {
                job.run();
                chore.request();
            });
        }
    }

    /// Ends the run in progress. `job` is null if another leader ran it.
    private static StoredImport settle(StoredImport stored, Catalog catalog, @Nullable Job job, long now) {
        ImportRun run = stored.unfinishedRun().orElseThrow();
        Optional<Progress> committed = Optional.ofNullable(job)
                .flatMap(Job::committed)
                .or(() -> Progress.find(catalog, stored))
                .filter(progress -> progress.isOf(run));
        if (committed.isPresent()) {
            StoredImport ended = stored.with(
                    run.succeeded(now, committed.get().rows(), committed.get().watermark()));
            return job != null && job.leftFiles() && run.state() == ImportRun.State.RUNNING
                    ? ended.queueing(run.cause(), now)
                    : ended;
        }
        SqlError failure = Optional.ofNullable(job).flatMap(Job::failure).orElseGet(CatalogStore::notLeading);
        if (run.state() == ImportRun.State.CANCELLING || failure.state() == SqlState.QUERY_CANCELED) {
            return stored.with(run.ended(ImportRun.State.CANCELLED, now, null));
        }
        if (!LEADER_LOST.contains(failure.state())) {
            LOG.warn("Import {} failed: {}", stored.name(), failure.getMessage());
            return stored.with(run.ended(ImportRun.State.FAILED, now, failure));
        }
        StoredImport ended = stored.with(run.ended(
                ImportRun.State.INTERRUPTED,
                now,
                SqlError.of(SqlState.ADMIN_SHUTDOWN, "the run was interrupted before it had committed")));
        long inARow = ended.runs().stream()
                .takeWhile(earlier -> earlier.state() == ImportRun.State.INTERRUPTED)
                .count();
        return inARow < MAX_INTERRUPTIONS ? ended.queueing(ImportRun.Cause.RETRY, now) : ended;
    }

    /// Commits a change to the import as it now is, and returns the result; null if it has been dropped.
    @CanIgnoreReturnValue
    private @Nullable StoredImport change(StoredImport stored, BiFunction<StoredImport, Catalog, StoredImport> change) {
        ClusterState after = database.commit(state -> {
            StoredImport current = state.imports().get(stored.name());
            return current == null ? state : state.with(change.apply(current, state.catalog()));
        });
        chore.request();
        return after.imports().get(stored.name());
    }

    /// Stops the runs, and leaves it to the next leader to record that and to run them again.
    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(thread, STOP_TIMEOUT);
        jobs.values().forEach(job -> job.stop(CatalogStore.notLeading()));
        MoreExecutors.shutdownAndAwaitTermination(runners, STOP_TIMEOUT);
    }
}
