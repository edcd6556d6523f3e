package dev.mart.server.system;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One statement's view of the catalog, in PostgreSQL's terms: every object has an OID and an owner, and each primary
/// key has an index.
public final class Directory {
    public static final String DATABASE = "mart";

    private static final Acl OF_SYSTEM_SCHEMA =
            Acl.of(Role.ADMIN, Privilege.ON_SCHEMAS).grant(Role.PUBLIC, Set.of(Privilege.USAGE));

    private final Catalog catalog;
    private final List<String> searchPath;
    private final List<String> searched;
    private final Rights rights;
    private final Supplier<ServerState> server;
    private final Map<QualifiedName, Long> relationOids;
    private final Oids oids;
    private final Map<String, Entry.OfRole> roles = new LinkedHashMap<>();
    private final Map<String, Entry.OfSchema> schemas = new LinkedHashMap<>();
    private final List<Entry.OfRelation> relations = new ArrayList<>();
    private final List<Entry.OfKey> keys = new ArrayList<>();

    /// `searchPath` is as the session has set it, and `searched` has the schemas that come before those too.
    public Directory(
            Catalog catalog,
            List<String> searchPath,
            List<String> searched,
            String role,
            Supplier<ServerState> server) {
        this.searched = searched;
        this.catalog = catalog;
        this.searchPath = searchPath;
        this.server = server;
        relationOids = Oids.ofRelations(catalog);
        oids = new Oids(relationOids.values());
        rights = catalog.access().rightsOf(role);
        catalog.access()
                .roles()
                .forEach((name, each) -> roles.put(name, new Entry.OfRole(oids.next("role", name), each)));
        SystemTables.SCHEMAS.forEach(name -> addSchema(name, OF_SYSTEM_SCHEMA));
        catalog.schemas().forEach(name -> addSchema(name, catalog.access().acl(Securable.schema(name))));
        for (SystemTable<?> table : SystemTables.all()) {
            boolean stored = table.name().schema().equals(SystemTables.PG_CATALOG);
            add(
                    table.name(),
                    stored ? Entry.OfRelation.Kind.TABLE : Entry.OfRelation.Kind.VIEW,
                    Role.ADMIN,
                    plain(table.columns()),
                    null);
        }
        catalog.relations().stream().sorted(Comparator.comparing(Relation::id)).forEach(this::addRelation);
        addForeignKeys();
    }

    private void addSchema(String name, Acl acl) {
        schemas.put(name, new Entry.OfSchema(oids.next("schema", name), name, role(acl.owner()), acl));
    }

    private void addRelation(Relation relation) {
        QualifiedName name = relation.qualifiedName();
        String owner = catalog.access().acl(Securable.of(relation)).owner();
        switch (relation) {
            case View view -> add(name, Entry.OfRelation.Kind.VIEW, owner, plain(view.columns()), view);
            case Table table ->
                addPrimaryKey(
                        add(
                                name,
                                Entry.OfRelation.Kind.TABLE,
                                owner,
                                table.definition().columns(),
                                table),
                        table.definition().primaryKey());
        }
    }

    private void addPrimaryKey(Entry.OfRelation table, List<Integer> ordinals) {
        if (!ordinals.isEmpty()) {
            QualifiedName name = new QualifiedName(table.schema().name(), table.name() + "_pkey");
            List<Column> columns = ordinals.stream()
                    .map(ordinal -> table.columns().get(ordinal).column())
                    .toList();
            Entry.OfRelation index =
                    add(name, Entry.OfRelation.Kind.INDEX, table.owner().name(), plain(columns), null);
            keys.add(new Entry.OfKey(
                    oids.next("key", name.toString()), name.name(), table, numbers(ordinals), index, null));
        }
    }

    private void addForeignKeys() {
        Map<UUID, Entry.OfKey> primaryKeys = Maps.uniqueIndex(
                keys, key -> requireNonNull(key.table().source()).id());
        for (Entry.OfRelation entry : relations) {
            if (entry.source() instanceof Table table) {
                for (ForeignKey key : catalog.foreignKeys(table.definition())) {
                    Entry.OfKey referenced = requireNonNull(primaryKeys.get(key.table()));
                    keys.add(new Entry.OfKey(
                            oids.next("key", table.qualifiedName() + " " + key.name()),
                            key.name(),
                            entry,
                            numbers(key.columns()),
                            referenced.index(),
                            referenced));
                }
            }
        }
    }

    @CanIgnoreReturnValue
    private Entry.OfRelation add(
            QualifiedName name,
            Entry.OfRelation.Kind kind,
            String owner,
            List<ColumnDefinition> columns,
            @Nullable Relation source) {
        Entry.OfRelation entry = new Entry.OfRelation(
                kind == Entry.OfRelation.Kind.INDEX
                        ? oids.next("index", name.toString())
                        : requireNonNull(relationOids.get(name)),
                requireNonNull(schemas.get(name.schema())),
                name.name(),
                kind,
                role(owner),
                columns,
                source,
                source == null ? null : catalog.access().acl(Securable.of(source)),
                isVisible(name));
        relations.add(entry);
        return entry;
    }

    private boolean isVisible(QualifiedName name) {
        for (String schema : searched) {
            QualifiedName candidate = new QualifiedName(schema, name.name());
            if (candidate.equals(name)
                    || catalog.relation(candidate).isPresent()
                    || SystemTables.find(candidate).isPresent()) {
                return candidate.equals(name);
            }
        }
        return false;
    }

    private static List<Integer> numbers(List<Integer> ordinals) {
        return ordinals.stream().map(ordinal -> ordinal + 1).toList();
    }

    private static List<ColumnDefinition> plain(List<Column> columns) {
        return columns.stream()
                .map(column -> new ColumnDefinition(
                        column.name(), column.type(), false, new Expression.Constant(Value.NULL, column.type())))
                .toList();
    }

    Catalog catalog() {
        return catalog;
    }

    List<String> searchPath() {
        return searchPath;
    }

    List<String> searched() {
        return searched;
    }

    /// Whether the schema holds another session's temporary tables.
    boolean isForeign(Entry.OfSchema schema) {
        return schema.isTemporary() && !searched.contains(schema.name());
    }

    /// Those of the role that runs the statement.
    Rights rights() {
        return rights;
    }

    ServerState server() {
        return server.get();
    }

    Entry.OfRole role(String name) {
        return requireNonNull(roles.get(name), name);
    }

    Collection<Entry.OfRole> roles() {
        return roles.values();
    }

    Collection<Entry.OfSchema> schemas() {
        return schemas.values();
    }

    List<Entry.OfRelation> relations() {
        return relations;
    }

    List<Entry.OfRelation> relations(Entry.OfRelation.Kind kind) {
        return relations.stream().filter(relation -> relation.kind() == kind).toList();
    }

    List<Attribute> attributes() {
        return relations.stream()
                .flatMap(relation -> relation.attributes().stream())
                .toList();
    }

    List<Entry.OfKey> keys() {
        return keys;
    }

    List<Entry.OfKey> primaryKeys() {
        return keys.stream().filter(key -> key.referenced() == null).toList();
    }

    /// Whether the role owns the relation or has some privilege on it.
    boolean concerns(Entry.OfRelation relation) {
        Relation source = relation.source();
        return source == null
                ? relation.kind() != Entry.OfRelation.Kind.INDEX
                : !isForeign(relation.schema())
                        && (rights.owns(Securable.of(source)) || rights.hasAny(Securable.of(source)));
    }
}
