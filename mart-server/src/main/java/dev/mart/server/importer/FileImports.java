package dev.mart.server.importer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.catalog.Marks;
import dev.mart.server.imports.ImportSource;
import dev.mart.server.imports.Target;
import dev.mart.server.load.CopyRows;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.LoadListener;
import dev.mart.server.load.LoadListener.Phase;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.load.TargetColumn;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/// Loads the files of the import folder. A file is new unless the table has the label of its content, which is the
/// one that `mart load` gives too.
final class FileImports {
    /// Their labels must fit one commit.
    private static final int MAX_NEW_FILES = 1000;
    private static final int MAX_CACHED_LABELS = 100_000;
    /// A file that was changed more recently than this may not be complete.
    private static final Duration SETTLING_TIME = Duration.ofSeconds(30);

    private record Reading(ImportFolder.Entry file, ImportSource.Folder source) {}

    private final ImportFolder folder;
    /// Spares each run from reading all the old files again.
    private final Cache<Reading, String> labels = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_LABELS)
            .executor(Runnable::run)
            .build();

    FileImports(ImportFolder folder) {
        this.folder = folder;
    }

    /// Returns whether it left new files for another run. A run `byHand` takes files however recent they are.
    boolean load(RunSession session, ImportSource.Folder source, Landing landing, boolean byHand) {
        session.step("list the files");
        List<ImportFolder.Entry> files = folder.list(source.pattern());
        Instant now = Instant.now();
        List<ImportFolder.Entry> settled = files.stream()
                .filter(file -> byHand
                        || Duration.between(file.modified().toInstant(), now)
                                        .abs()
                                        .compareTo(SETTLING_TIME)
                                >= 0)
                .toList();
        if (!landing.replaces()) {
            return loadNew(session, source, landing, settled);
        }
        if (files.isEmpty()) {
            throw SqlError.of(SqlState.IO_ERROR, "no file matches \"%s\"", source.pattern())
                    .detail("The table has been left as it was.");
        }
        if (settled.size() == files.size()) {
            files.forEach(file -> land(session, new Reading(file, source), landing));
        }
        return false;
    }

    private boolean loadNew(
            RunSession session, ImportSource.Folder source, Landing landing, List<ImportFolder.Entry> files) {
        Table table = landing.target().table();
        Instant forgotten = Marks.forgottenBefore(table);
        int loaded = 0;
        for (ImportFolder.Entry file : files) {
            session.cancellation().check();
            Reading reading = new Reading(file, source);
            String label = labels.get(reading, _ -> open(reading).contentLabel());
            if (table.marks().containsKey(Marks.ofLabel(label))) {
                continue;
            }
            if (file.modified().toInstant().isBefore(forgotten)) {
                throw SqlError.of(
                                SqlState.PROGRAM_LIMIT_EXCEEDED,
                                "file \"%s\" is older than the loads that the table remembers",
                                file.name())
                        .hint("Move it away if it has been imported, and touch it if it has not.");
            }
            if (loaded++ == MAX_NEW_FILES) {
                return true;
            }
            if (session.transaction().claimLabel(table.definition(), label)) {
                land(session, reading, landing);
            }
        }
        return false;
    }

    private static void land(RunSession session, Reading reading, Landing landing) {
        Target target = landing.target();
        List<TargetColumn> columns = target.table().definition().columns().stream()
                .map(column -> new TargetColumn(column.name(), column.type(), column.notNull()))
                .toList();
        LoadListener listener = new LoadListener() {
            @Override
            public void progress(DataFile file, Phase phase, long rows, double fraction) {
                session.cancellation().check();
            }
        };
        try (CopyRows rows = new CopyRows(
                open(reading), columns, LoadOptions.of(reading.source().reading()), listener)) {
            landing.add(new Feed() {
                @Override
                public List<ColumnDefinition> columns() {
                    return rows.columns().stream()
                            .map(column -> target.column(column.name()))
                            .toList();
                }

                @Override
                public long writeTo(QualifiedName table) {
                    return session.copyIn(table, columns(), rows);
                }
            });
        } catch (SqlError e) {
            throw e.context("In file \"" + reading.file().name() + "\".");
        }
        reading.file().requireUnchanged();
    }

    private static DataFile open(Reading reading) {
        ImportFolder.Entry file = reading.file();
        file.requireUnchanged();
        try {
            return new DataFile(
                    file.path(), file.name(), ReadOptions.of(reading.source().reading()));
        } catch (IOException e) {
            throw ImportFolder.unreadable(e);
        }
    }
}
