package dev.mart.server.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.mart.common.catalog.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An import with its latest runs, as one znode holds it. Times are in milliseconds since 1970.
///
/// @param owner the administrator as whom it runs
/// @param into looked up by each run, so an import outlives a table that is dropped and made again
/// @param options as the user gave them, less the password
/// @param runs from the newest to the oldest
public record StoredImport(
        String name,
        String owner,
        QualifiedName into,
        Map<String, String> options,
        @Nullable String sealedPassword,
        boolean paused,
        @Nullable Long nextRunAt,
        List<ImportRun> runs) {
    private static final int MAX_RUNS = 50;

    public StoredImport {
        options = ImmutableSortedMap.copyOf(options);
        runs = List.copyOf(runs);
    }

    public StoredImport withOptions(Map<String, String> others, @Nullable String password) {
        return new StoredImport(name, owner, into, others, password, paused, nextRunAt, runs);
    }

    public StoredImport withSchedule(boolean isPaused, @Nullable Long next) {
        return new StoredImport(name, owner, into, options, sealedPassword, isPaused, next, runs);
    }

    /// With a queued run first in its list. A run that has not started yet will see all that a second one would.
    public StoredImport queueing(ImportRun.Cause cause, long now) {
        if (!runs.isEmpty() && runs.getFirst().state() == ImportRun.State.QUEUED) {
            return this;
        }
        ImportRun queued = ImportRun.queued(runs.isEmpty() ? 1 : runs.getFirst().id() + 1, cause, now);
        return withRuns(
                Stream.concat(Stream.of(queued), runs.stream()).limit(MAX_RUNS).toList());
    }

    /// With `run` in the place of the one that has its id.
    public StoredImport with(ImportRun run) {
        return withRuns(Lists.transform(runs, old -> old.id() == run.id() ? run : old));
    }

    /// With each run that has not ended cancelled, or told to stop.
    public StoredImport cancelling(long now) {
        return withRuns(Lists.transform(runs, run -> switch (run.state()) {
            case QUEUED -> run.ended(ImportRun.State.CANCELLED, now, null);
            case RUNNING -> run.cancelling();
            case CANCELLING, SUCCEEDED, FAILED, CANCELLED, INTERRUPTED -> run;
        }));
    }

    /// As it comes out of a backup: paused, so that a copy of a cluster does not set about reading the sources.
    public StoredImport restored(long now) {
        return cancelling(now).withSchedule(true, null);
    }

    public Optional<ImportRun> run(long id) {
        return runs.stream().filter(run -> run.id() == id).findFirst();
    }

    /// The run that is in progress, or else the one that waits to be.
    public Optional<ImportRun> unfinishedRun() {
        return runs.reversed().stream().filter(run -> !run.hasEnded()).findFirst();
    }

    private StoredImport withRuns(List<ImportRun> others) {
        return new StoredImport(name, owner, into, options, sealedPassword, paused, nextRunAt, others);
    }
}
