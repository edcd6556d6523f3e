package dev.mart.server.session;

import dev.mart.common.catalog.Table;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.sql.Command;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/// Carries out ON COMMIT for one session's temporary tables.
final class CommitActions {
    private final Map<UUID, Command.OnCommit> actions = new HashMap<>();

    void add(Command.CreateTable create) {
        if (create.onCommit() != Command.OnCommit.PRESERVE_ROWS) {
            actions.put(create.table().id(), create.onCommit());
        }
    }

    /// Commits the transaction, with the actions as its last steps.
    void commit(Transaction transaction) {
        if (actions.isEmpty()) {
            transaction.commit();
            return;
        }
        Set<UUID> lasting = new HashSet<>();
        for (Table table : tables(transaction)) {
            if (actions.get(table.id()) == Command.OnCommit.DROP) {
                transaction.drop(List.of(table), true);
            } else {
                lasting.add(table.id());
                if (transaction.hasWritten(table.id())) {
                    transaction.truncate(table.definition());
                }
            }
        }
        transaction.commit();
        actions.keySet().retainAll(lasting);
    }

    private List<Table> tables(Transaction transaction) {
        try (Snapshot snapshot = transaction.snapshot()) {
            return actions.keySet().stream()
                    .flatMap(id -> snapshot.catalog().table(id).stream())
                    .toList();
        }
    }
}
