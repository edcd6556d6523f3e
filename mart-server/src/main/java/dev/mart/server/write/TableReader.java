package dev.mart.server.write;

import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Column;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Rows;
import dev.mart.server.leader.Term;
import dev.mart.server.scheduler.Execution;
import dev.mart.server.scheduler.Query;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs the queries that writes need, over chosen parts of one table.
final class TableReader {
    private TableReader() {}

    static Scan scan(TableDefinition table, List<Integer> ordinals) {
        List<Column> columns = ordinals.stream()
                .map(ordinal -> table.columns().get(ordinal).column())
                .toList();
        return new Scan(table.id(), table.name(), table.dimension(), ordinals, columns);
    }

    static Scan scanAll(TableDefinition table) {
        return scan(table, Ints.asList(Rows.range(0, table.columns().size())));
    }

    /// Runs `plan` where the table's rows are, and gives its result to `rows`.
    static void run(Term term, Table table, PlanNode plan, Cancellation cancellation, Consumer<Batch> rows) {
        Catalog catalog =
                new Catalog(term.state().version(), Set.of(table.qualifiedName().schema()), List.of(table));
        PlanNode root = table.definition().dimension() ? plan : new Exchange(Exchange.Kind.GATHER, plan, List.of());
        Execution execution = term.scheduler().prepare(catalog, new Query(root, List.of()));
        // The cancellation outlives the query, and must not keep it in memory.
        AtomicReference<@Nullable Execution> running = new AtomicReference<>(execution);
        cancellation.onCancel(reason -> Optional.ofNullable(running.get()).ifPresent(query -> query.cancel(reason)));
        try {
            execution.run(batch -> {
                rows.accept(batch);
                return true;
            });
        } finally {
            running.set(null);
        }
    }
}
