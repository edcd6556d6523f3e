package dev.mart.server.importer;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.cluster.Database;
import dev.mart.server.imports.ImportSource;
import dev.mart.server.imports.ImportSpec;
import dev.mart.server.imports.Progress;
import dev.mart.server.imports.Target;
import dev.mart.server.session.Sessions;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One run: a transaction that lands the source's new rows and moves the import's [Progress].
final class Job {
    /// What all runs share.
    record Services(Database database, Sessions sessions, Drivers drivers, FileImports files, Consumer<String> steps) {}

    private final Services services;
    private final StoredImport stored;
    private final ImportRun run;
    private final Cancellation cancellation = new Cancellation();
    private volatile @Nullable Progress committed;
    private volatile @Nullable SqlError failure;
    private volatile boolean leftFiles;
    private volatile boolean done;

    Job(Services services, StoredImport stored, ImportRun run) {
        this.services = services;
        this.stored = stored;
        this.run = run;
    }

    void run() {
        try {
            if (!services.database().access().rightsOf(stored.owner()).isSuperuser()) {
                throw SqlError.of(
                                SqlState.INSUFFICIENT_PRIVILEGE,
                                "the import's owner \"%s\" is no longer an administrator",
                                stored.owner())
                        .hint("Drop the import, and create it again.");
            }
            ImportSpec spec = ImportSpec.of(stored);
            try (RunSession session =
                    new RunSession(services.sessions(), stored, spec, cancellation, services.steps())) {
                // The transaction can only commit under the leadership in which it began. Before it began, another
                // leader
                // may have taken this run for lost and repeated it.
                if (!isCurrentRunOf(services.database().state().imports().get(stored.name()))) {
                    throw CatalogStore.notLeading();
                }
                committed = transact(session, spec);
            }
            services.steps().accept("record the run");
        } catch (RuntimeException | Error e) {
            failure = Sessions.explain(e);
        } finally {
            done = true;
        }
    }

    private Progress transact(RunSession session, ImportSpec spec) {
        Target target = Target.of(session.catalog(), stored.into(), spec);
        Landing landing = new Landing(session, stored.name(), target, spec);
        switch (spec.source()) {
            case ImportSource.Jdbc source -> {
                try (JdbcFeed feed = new JdbcFeed(
                        session,
                        services.drivers(),
                        source,
                        services.sessions().imports().password(stored, source))) {
                    feed.open(target, landing.window());
                    landing.add(feed);
                }
            }
            case ImportSource.Local source -> landing.add(new QueryFeed(session, source, target, landing.window()));
            case ImportSource.Folder source ->
                leftFiles = services.files().load(session, source, landing, run.cause() == ImportRun.Cause.MANUAL);
        }
        Progress progress = landing.mark(run);
        session.execute("COMMIT");
        return progress;
    }

    void stop(SqlError reason) {
        cancellation.cancel(reason);
    }

    boolean isDone() {
        return done;
    }

    boolean isCurrentRunOf(@Nullable StoredImport now) {
        return now != null
                && now.unfinishedRun()
                        .filter(other -> other.id() == run.id() && Objects.equals(other.startedAt(), run.startedAt()))
                        .isPresent();
    }

    Optional<Progress> committed() {
        return Optional.ofNullable(committed);
    }

    Optional<SqlError> failure() {
        return Optional.ofNullable(failure);
    }

    /// Whether there were more new files than one run takes.
    boolean leftFiles() {
        return leftFiles;
    }
}
