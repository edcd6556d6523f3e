package dev.mart.server.catalog;

import com.google.common.collect.Iterables;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/// The relations that cannot outlive some that are to be dropped.
final class Dependents {
    private static final int MAX_REPORTED = 100;

    private final Catalog catalog;
    private final Set<UUID> dropped = new HashSet<>();
    /// For each dependent, in the order found, a sentence that says what it depends on.
    private final Map<UUID, String> reasons = new LinkedHashMap<>();

    private Dependents(Catalog catalog) {
        this.catalog = catalog;
    }

    static Dependents of(Catalog catalog, List<Relation> relations) {
        Dependents dependents = new Dependents(catalog);
        relations.forEach(relation -> dependents.dropped.add(relation.id()));
        relations.forEach(dependents::addViewsOf);
        return dependents;
    }

    static Dependents ofSchemas(Catalog catalog, List<String> schemas) {
        Dependents dependents = new Dependents(catalog);
        for (Relation relation : catalog.relations()) {
            String schema = relation.qualifiedName().schema();
            if (schemas.contains(schema)) {
                dependents.add(relation, "schema " + schema);
            }
        }
        return dependents;
    }

    /// The views that use a column which `before` has and `after` has not.
    static Dependents ofColumns(Catalog catalog, TableDefinition before, TableDefinition after) {
        Dependents dependents = new Dependents(catalog);
        catalog.views().stream()
                .filter(view -> view.missesColumnOf(after))
                .forEach(view -> dependents.add(view, String.join(" or ", droppedColumns(before, after))));
        return dependents;
    }

    /// Refuses to change the type of a column that a view uses.
    static void requireSameTypes(Catalog catalog, TableDefinition before, TableDefinition after) {
        Map<Integer, SqlType> types = new HashMap<>();
        for (int ordinal = 0; ordinal < after.columns().size(); ordinal++) {
            types.put(
                    after.storage().block(ordinal), after.columns().get(ordinal).type());
        }
        for (int ordinal = 0; ordinal < before.columns().size(); ordinal++) {
            ColumnDefinition column = before.columns().get(ordinal);
            int block = before.storage().block(ordinal);
            if (types.getOrDefault(block, column.type()).equals(column.type())) {
                continue;
            }
            for (View view : catalog.views()) {
                if (view.uses(before.id(), block)) {
                    throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "cannot alter type of a column used by a view or rule")
                            .detail("%s depends on column \"%s\"".formatted(describe(view), column.name()));
                }
            }
        }
    }

    static List<String> droppedColumns(TableDefinition before, TableDefinition after) {
        return IntStream.range(0, before.columns().size())
                .filter(ordinal ->
                        after.storage().dropped().contains(before.storage().block(ordinal)))
                .mapToObj(ordinal ->
                        "column " + before.columns().get(ordinal).name() + " of table " + before.qualifiedName())
                .toList();
    }

    static String describe(Relation relation) {
        return relation.kind() + " " + relation.qualifiedName();
    }

    Set<UUID> ids() {
        return reasons.keySet();
    }

    /// Refuses to drop `objects` if anything depends on them.
    void requireNone(List<String> objects) {
        if (reasons.isEmpty()) {
            return;
        }
        String what = objects.size() == 1
                ? objects.getFirst() + " because other objects depend on it"
                : "desired object(s) because other objects depend on them";
        throw SqlError.of(SqlState.DEPENDENT_OBJECTS_STILL_EXIST, "cannot drop %s", what)
                .detail(String.join("\n", Iterables.limit(reasons.values(), MAX_REPORTED)))
                .hint("Use DROP ... CASCADE to drop the dependent objects too.");
    }

    private void addViewsOf(Relation relation) {
        for (View view : catalog.views()) {
            if (view.dependencies().contains(relation.id())) {
                add(view, describe(relation));
            }
        }
    }

    private void add(Relation dependent, String cause) {
        if (dropped.add(dependent.id())) {
            reasons.put(dependent.id(), describe(dependent) + " depends on " + cause);
            addViewsOf(dependent);
        }
    }
}
