package dev.mart.common.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// All schemas, tables and views as of one commit. It never changes: the `with` methods return another.
public final class Catalog {
    public static final String PUBLIC_SCHEMA = "public";
    /// The catalog of a new cluster.
    public static final Catalog EMPTY = new Catalog(0, Set.of(PUBLIC_SCHEMA), List.of());

    private final long version;
    private final Object definitions;
    private final ImmutableSortedSet<String> schemas;
    private final ImmutableMap<UUID, Relation> byId;
    private final ImmutableMap<QualifiedName, Relation> byName;
    private final Access access;

    public Catalog(long version, Collection<String> schemas, Collection<? extends Relation> relations) {
        this(version, new Object(), schemas, relations, Access.INITIAL);
    }

    private Catalog(
            long version,
            Object definitions,
            Collection<String> schemas,
            Collection<? extends Relation> relations,
            Access access) {
        this.access = access;
        this.version = version;
        this.definitions = definitions;
        this.schemas = ImmutableSortedSet.copyOf(schemas);
        byId = Maps.uniqueIndex(List.<Relation>copyOf(relations), Relation::id);
        byName = Maps.uniqueIndex(byId.values(), Relation::qualifiedName);
    }

    /// Grows by one with each commit.
    public long version() {
        return version;
    }

    /// Stays equal while only rows change, so a statement bound under one catalog holds under the other.
    public Object definitions() {
        return definitions;
    }

    /// The roles, and who owns and may use each object.
    public Access access() {
        return access;
    }

    public Set<String> schemas() {
        return schemas;
    }

    public Collection<Relation> relations() {
        return byId.values();
    }

    public List<Table> tables() {
        return ImmutableList.copyOf(Iterables.filter(relations(), Table.class));
    }

    public List<View> views() {
        return ImmutableList.copyOf(Iterables.filter(relations(), View.class));
    }

    public Optional<Relation> relation(QualifiedName name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Relation> relation(UUID id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Table> table(QualifiedName name) {
        return byName.get(name) instanceof Table table ? Optional.of(table) : Optional.empty();
    }

    public Optional<Table> table(UUID id) {
        return byId.get(id) instanceof Table table ? Optional.of(table) : Optional.empty();
    }

    /// The table's foreign keys. One goes when the table that it refers to is dropped.
    public List<ForeignKey> foreignKeys(TableDefinition table) {
        return table.foreignKeys().stream()
                .filter(key -> byId.containsKey(key.table()))
                .toList();
    }

    /// Adds the relation, or replaces the one that has its id.
    public Catalog with(Relation relation) {
        Map<UUID, Relation> relations = new LinkedHashMap<>(byId);
        boolean onlyRows = relations.put(relation.id(), relation) instanceof Table before
                && relation instanceof Table after
                && before.definition().equals(after.definition());
        return new Catalog(version, onlyRows ? definitions : new Object(), schemas, relations.values(), access);
    }

    public Catalog without(Collection<UUID> ids) {
        Map<UUID, Relation> kept = Maps.filterKeys(byId, id -> !ids.contains(id));
        return new Catalog(
                version, new Object(), schemas, kept.values(), access.retaining(_ -> true, kept::containsKey));
    }

    public Catalog withSchemas(Collection<String> schemas) {
        return new Catalog(version, new Object(), schemas, relations(), access.retaining(schemas::contains, _ -> true));
    }

    public Catalog withAccess(Access changed) {
        return new Catalog(version, new Object(), schemas, relations(), changed);
    }

    public Catalog withVersion(long version) {
        return new Catalog(version, definitions, schemas, relations(), access);
    }
}
