package dev.mart.server.catalog;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One step of a transaction. It is applied when it is made, again over each newer catalog that the transaction
/// reads, and last in the commit queue, so its checks also catch what other transactions did in the meantime.
public sealed interface Change {
    /// The changed catalog; or it fails, saying why the change cannot be made.
    Catalog applyTo(Catalog catalog);

    static Catalog applyAll(List<? extends Change> changes, Catalog catalog) {
        Catalog changed = catalog;
        for (Change change : changes) {
            changed = change.applyTo(changed);
        }
        return changed;
    }

    record OfAccess(AccessChange change) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            return catalog.withAccess(change.applyTo(catalog));
        }
    }

    record CreateSchema(String name) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            if (name.startsWith("pg_")) {
                throw SqlError.of(SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name)
                        .detail("The prefix \"pg_\" is reserved for system schemas.");
            }
            if (catalog.schemas().contains(name)) {
                throw SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name);
            }
            return catalog.withSchemas(Sets.union(catalog.schemas(), Set.of(name)));
        }
    }

    record DropSchemas(List<String> names, boolean cascade) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            // A temporary schema goes with its session, which may have ended meanwhile.
            names.stream()
                    .filter(name -> !QualifiedName.isTemporary(name))
                    .forEach(name -> requireSchema(catalog, name));
            Dependents dependents = Dependents.ofSchemas(catalog, names);
            if (!cascade) {
                dependents.requireNone(
                        names.stream().map(name -> "schema " + name).toList());
            }
            return catalog.without(dependents.ids()).withSchemas(Sets.difference(catalog.schemas(), Set.copyOf(names)));
        }
    }

    record CreateTable(TableDefinition table) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Catalog ready = TemporarySchemas.readyFor(catalog, table.qualifiedName());
            requireFreeName(ready, table.qualifiedName());
            requireCheckableKey(table);
            return ready.with(new Table(table, List.of()));
        }
    }

    /// With `replace`, a view of the same name keeps its id and takes the new definition.
    record CreateView(View view, boolean replace) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            if (!view.dependencies().stream()
                    .allMatch(id -> catalog.relation(id).isPresent())) {
                throw concurrentDrop("a relation that view \"" + view.qualifiedName() + "\" reads");
            }
            if (catalog.tables().stream().map(Table::definition).anyMatch(view::missesColumnOf)) {
                throw concurrentDrop("a column that view \"" + view.qualifiedName() + "\" reads");
            }
            Optional<Relation> existing = catalog.relation(view.qualifiedName());
            if (replace && existing.isPresent()) {
                return catalog.with(ViewReplacement.replace(catalog, existing.get(), view));
            }
            Catalog ready = TemporarySchemas.readyFor(catalog, view.qualifiedName());
            requireFreeName(ready, view.qualifiedName());
            return ready.with(view);
        }
    }

    /// Adds a table with its parts, or a view, out of a backup, with its owner and grants.
    record Restore(Relation relation, Acl acl) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            requireFreeName(catalog, relation.qualifiedName());
            return catalog.with(relation).withAccess(catalog.access().with(Securable.of(relation), acl));
        }
    }

    record Drop(List<Relation> relations, boolean cascade) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Dependents dependents = Dependents.of(catalog, relations);
            if (!cascade) {
                dependents.requireNone(
                        relations.stream().map(Dependents::describe).toList());
            }
            return catalog.without(dependents.ids())
                    .without(relations.stream().map(Relation::id).toList());
        }
    }

    /// Redefines a table. If it gets other storage, that starts with no rows but keeps the marks. With `cascade`, the
    /// views that use a dropped column are dropped too.
    record Alter(TableDefinition before, TableDefinition after, boolean cascade) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Table current = current(catalog, before);
            requireCheckableKey(after);
            Dependents.requireSameTypes(catalog, before, after);
            Dependents dependents = Dependents.ofColumns(catalog, before, after);
            if (!cascade) {
                dependents.requireNone(Dependents.droppedColumns(before, after));
            }
            boolean keepsRows =
                    after.storage().id().equals(current.definition().storage().id());
            return catalog.without(dependents.ids())
                    .with(new Table(after, keepsRows ? current.parts() : List.of(), current.marks()));
        }
    }

    record Rename(UUID relation, String name) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Relation current = catalog.relation(relation).orElseThrow(() -> concurrentDrop("the relation to rename"));
            QualifiedName renamed = new QualifiedName(current.qualifiedName().schema(), name);
            requireFreeName(catalog, renamed);
            return catalog.with(
                    switch (current) {
                        case Table table ->
                            new Table(table.definition().withName(renamed), table.parts(), table.marks());
                        case View view -> view.as(relation, renamed);
                    });
        }
    }

    /// Leaves the table with no rows and no marks, in the new `storage`.
    record Truncate(TableDefinition table, UUID storage) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            TableDefinition current = current(catalog, table).definition();
            return catalog.with(new Table(current.withStorage(current.storage().withId(storage)), List.of()));
        }
    }

    /// Sets a mark that has the value `expected`. Null stands for no value.
    record SetMark(
            TableDefinition table,
            String key,
            @Nullable String expected,
            @Nullable String value) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Table current =
                    catalog.table(table.id()).orElseThrow(() -> concurrentDrop("table \"" + table.name() + "\""));
            return catalog.with(
                    new Table(current.definition(), current.parts(), Marks.set(current, key, expected, value)));
        }
    }

    record AddPart(TableDefinition table, Part part) implements Change {
        /// Keeps the list of a table's znodes well inside one ZooKeeper reply.
        private static final int MAX_PARTS = 10_000;

        @Override
        public Catalog applyTo(Catalog catalog) {
            Table current = current(catalog, table);
            List<Part> parts = new ArrayList<>(current.parts());
            if (parts.size() >= MAX_PARTS) {
                throw SqlError.of(
                        SqlState.PROGRAM_LIMIT_EXCEEDED,
                        "table \"%s\" cannot have more than %d parts",
                        table.name(),
                        MAX_PARTS);
            }
            parts.add(part);
            return catalog.with(current.withParts(parts));
        }
    }

    /// Follows the bitmaps that a transaction adds, and lets go of the parts that they leave with no rows. The table's
    /// lock has kept the `targets` in place; if it had not, their deletes would be lost.
    record SettleDeletes(TableDefinition table, Set<UUID> targets) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Table current = current(catalog, table);
            checkState(
                    Set.copyOf(Lists.transform(current.parts(), Part::id)).containsAll(targets),
                    "rows of %s moved while it was locked",
                    table.name());
            return catalog.with(current.pruned());
        }
    }

    /// Changes nothing, but fails if the dimension's rows take more than `limitBytes`.
    record LimitDimension(TableDefinition table, long limitBytes) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            check(DimensionSize.of(current(catalog, table)));
            return catalog;
        }

        public void check(long bytes) {
            if (bytes > limitBytes) {
                throw SqlError.of(
                                SqlState.OUT_OF_MEMORY,
                                "dimension table \"%s\" would be too large for the nodes' memory",
                                table.name())
                        .detail("It needs at least " + (bytes >> 10) + " kB on every node, and the smallest has "
                                + (limitBytes >> 10) + " kB for all dimensions.")
                        .hint("Make it a fact table (leave out DIMENSION, or use ALTER TABLE ... SET FACT), or give"
                                + " the nodes more memory.");
            }
        }
    }

    /// Puts one part in the place of the `inputs`, which it was made from as they were in `source`.
    record MergeParts(Table source, List<Part> inputs, Part merged) implements Change {
        @Override
        public Catalog applyTo(Catalog catalog) {
            Table current = current(catalog, source.definition());
            Set<UUID> ids = inputs.stream().map(Part::id).collect(Collectors.toSet());
            List<Part> parts = new ArrayList<>(current.parts());
            int first = Iterables.indexOf(parts, part -> ids.contains(part.id()));
            parts.removeIf(part -> ids.contains(part.id()));
            if (parts.size() != current.parts().size() - ids.size()
                    || !Maps.filterKeys(current.deletedRows(), ids::contains)
                            .equals(Maps.filterKeys(source.deletedRows(), ids::contains))) {
                throw SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "table \"%s\" changed while it was being compacted",
                        current.definition().name());
            }
            parts.add(first, merged);
            return catalog.with(current.withParts(parts).pruned());
        }
    }

    /// The table as it now is, if it still takes the rows that a write began to make for it.
    static Table current(Catalog catalog, TableDefinition table) {
        Table current = catalog.table(table.id()).orElseThrow(() -> concurrentDrop("table \"" + table.name() + "\""));
        if (!current.definition().storesAs(table)) {
            throw SqlError.of(
                    SqlState.SERIALIZATION_FAILURE,
                    "table \"%s\" was altered by a concurrent transaction",
                    table.name());
        }
        return current;
    }

    private static void requireCheckableKey(TableDefinition table) {
        boolean checkableByFragment =
                !table.fragmentBy().isEmpty() && table.primaryKey().containsAll(table.fragmentBy());
        if (!table.dimension() && !table.primaryKey().isEmpty() && !checkableByFragment) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "the primary key of a fact table must include all its FRAGMENT BY columns")
                    .hint("Add them to the key, or leave FRAGMENT BY out to fragment the table by its key.");
        }
    }

    private static void requireFreeName(Catalog catalog, QualifiedName name) {
        requireSchema(catalog, name.schema());
        if (catalog.relation(name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name.name());
        }
    }

    private static void requireSchema(Catalog catalog, String name) {
        if (!catalog.schemas().contains(name)) {
            throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name);
        }
    }

    static SqlError concurrentDrop(String what) {
        return SqlError.of(SqlState.SERIALIZATION_FAILURE, "%s was dropped by a concurrent transaction", what);
    }
}
