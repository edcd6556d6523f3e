package dev.mart.server.importer;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.type.Column;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.copy.CopySource;
import dev.mart.server.imports.ImportSource;
import dev.mart.server.imports.ImportSpec;
import dev.mart.server.session.SessionDestination;
import dev.mart.server.session.Sessions;
import dev.mart.server.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// The session and the one transaction of a run. Its statements show in the list of queries like anybody's.
final class RunSession implements AutoCloseable {
    private final SessionDestination destination;
    private final Transaction transaction;
    private final Cancellation cancellation;
    private final Consumer<String> steps;

    RunSession(
            Sessions sessions,
            StoredImport stored,
            ImportSpec spec,
            Cancellation cancellation,
            Consumer<String> steps) {
        this.cancellation = cancellation;
        this.steps = steps;
        Map<String, String> settings = new HashMap<>();
        settings.put(Settings.APPLICATION_NAME.name(), "import " + stored.name());
        settings.put(Settings.STATEMENT_TIMEOUT.name(), "0");
        settings.put(
                Settings.TIME_ZONE.name(),
                spec.source() instanceof ImportSource.Jdbc ? "UTC" : spec.zone().getId());
        if (spec.source() instanceof ImportSource.Local local && local.searchPath() != null) {
            settings.put(Settings.SEARCH_PATH.name(), local.searchPath());
        }
        destination = new SessionDestination(sessions, stored.owner(), settings);
        try {
            transaction = destination.session().transaction();
        } catch (RuntimeException e) {
            destination.close();
            throw e;
        }
        cancellation.onCancel(destination::terminate);
        cancellation.onCancel(transaction::cancel);
    }

    Transaction transaction() {
        return transaction;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /// The newest catalog, with the transaction's changes.
    Catalog catalog() {
        try (Snapshot snapshot = transaction.snapshot()) {
            return snapshot.catalog();
        }
    }

    /// Comes before each thing that the run does.
    void step(String what) {
        steps.accept(what);
        cancellation.check();
    }

    /// The first row of an answer that holds no NULL.
    Optional<List<String>> row(String sql) {
        step(sql);
        return destination.query(sql).stream().findFirst();
    }

    Optional<String> value(String sql) {
        return row(sql).map(List::getFirst);
    }

    List<Column> columnsOf(String query) {
        return destination.session().prepare(query, List.of()).columns().orElseThrow();
    }

    void execute(String sql) {
        var _ = row(sql);
    }

    /// Returns how many rows it changed.
    long update(String sql) {
        step(sql);
        return destination.update(sql);
    }

    long copyIn(QualifiedName table, List<ColumnDefinition> columns, CopySource rows) {
        String sql = "COPY %s (%s) FROM STDIN"
                .formatted(Sql.name(table), Sql.names(Lists.transform(columns, ColumnDefinition::name)));
        step(sql);
        return destination.copyIn(sql, rows).orElseThrow();
    }

    @Override
    public void close() {
        destination.close();
    }
}
