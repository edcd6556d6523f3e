package dev.mart.server.sql.query;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.catalog.ViewSource;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.SessionContext;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.system.Directory;
import dev.mart.server.system.SystemTable;
import dev.mart.server.system.SystemTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the tables and views that names stand for.
///
/// @param schemas those in which a name without a schema is looked for, in order
/// @param temporary the schema of the temporary tables, which comes before all those
/// @param view the view whose text the names are in, if any
/// @param usable which schemas may be looked into
public record SearchPath(
        Catalog catalog,
        List<String> schemas,
        String temporary,
        @Nullable View view,
        Predicate<String> usable) {
    static final String DATABASE = Directory.DATABASE;

    private static final Pattern ENTRY = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s]+");

    static SearchPath of(Catalog catalog, SessionContext session) {
        Rights rights = catalog.access().rightsOf(session.role());
        String temporary = QualifiedName.temporarySchema(session.processId());
        Predicate<String> usable = schema -> QualifiedName.isTemporary(schema)
                ? schema.equals(temporary)
                : !catalog.schemas().contains(schema) || rights.has(Privilege.USAGE, Securable.schema(schema));
        List<String> schemas = ENTRY.matcher(session.setting("search_path"))
                .results()
                .map(entry -> entry.group(1) == null
                        ? Ascii.toLowerCase(entry.group())
                        : entry.group(1).replace("\"\"", "\""))
                .map(schema ->
                        schema.equals("$user") && catalog.schemas().contains(session.role()) ? session.role() : schema)
                .filter(schema -> SystemTables.SCHEMAS.contains(schema)
                        || (catalog.schemas().contains(schema) && usable.test(schema)))
                .toList();
        return new SearchPath(catalog, schemas, temporary, null, usable);
    }

    /// A view's names keep their meaning, even if a table is renamed or one made later comes first on its path.
    static SearchPath of(Catalog catalog, View view) {
        return new SearchPath(
                catalog,
                view.searchPath(),
                QualifiedName.isTemporary(view.qualifiedName().schema())
                        ? view.qualifiedName().schema()
                        : QualifiedName.TEMPORARY,
                view,
                _ -> true);
    }

    public Optional<Relation> find(DottedName name) {
        schemaOf(name).filter(usable.negate()).ifPresent(schema -> {
            throw Rights.denied(Securable.schema(schema)).at(name.position());
        });
        List<String> candidates = writtenSchema(name)
                .map(List::of)
                .orElseGet(() ->
                        Stream.concat(Stream.of(temporary), schemas.stream()).toList());
        return candidates.stream()
                .flatMap(schema -> lookUp(new QualifiedName(schema, name.last())).stream())
                .findFirst();
    }

    /// The same path with a table that is yet to be made or altered.
    public SearchPath including(TableDefinition table) {
        Catalog others = catalog.without(catalog.relation(table.qualifiedName()).stream()
                .map(Relation::id)
                .toList());
        return new SearchPath(others.with(new Table(table, List.of())), schemas, temporary, view, usable);
    }

    /// What the relation was like when the view was made, if the names are a view's.
    Optional<ViewSource> sourceOf(Relation relation) {
        return Optional.ofNullable(view == null ? null : view.sources().get(relation.id()));
    }

    /// The name by which the relation is found here.
    QualifiedName nameOf(Relation relation) {
        return sourceOf(relation).map(ViewSource::name).orElse(relation.qualifiedName());
    }

    private Optional<Relation> lookUp(QualifiedName name) {
        return view == null
                ? catalog.relation(name)
                : view.dependencies().stream()
                        .flatMap(id -> catalog.relation(id).stream())
                        .filter(relation -> nameOf(relation).equals(name))
                        .findFirst();
    }

    private Optional<String> writtenSchema(DottedName name) {
        return schemaOf(name).map(schema -> schema.equals(QualifiedName.TEMPORARY) ? temporary : schema);
    }

    /// The `schemas`, after those that are searched without being named.
    List<String> searched() {
        List<String> searched = new ArrayList<>(schemas);
        if (!schemas.contains(SystemTables.PG_CATALOG)) {
            searched.addFirst(SystemTables.PG_CATALOG);
        }
        if (catalog.schemas().contains(temporary)) {
            searched.addFirst(temporary);
        }
        return searched;
    }

    /// Empty if the name stands for something else, or nothing.
    Optional<SystemTable<?>> findSystemTable(DottedName name) {
        return schemaOf(name).map(List::of).orElseGet(this::searched).stream()
                .map(schema -> new QualifiedName(schema, name.last()))
                .takeWhile(candidate -> lookUp(candidate).isEmpty())
                .<SystemTable<?>>flatMap(candidate -> SystemTables.find(candidate).stream())
                .findFirst();
    }

    public Relation require(DottedName name) {
        if (findSystemTable(name).isPresent()) {
            throw SqlError.of(
                            SqlState.INSUFFICIENT_PRIVILEGE,
                            "permission denied: \"%s\" is a system catalog",
                            name.last())
                    .at(name.position());
        }
        return find(name)
                .orElseThrow(() -> SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name)
                        .at(name.position()));
    }

    /// The full name that CREATE gives.
    public QualifiedName forCreation(DottedName name) {
        String schema = writtenSchema(name)
                .or(() -> schemas.stream().findFirst())
                .orElseThrow(() -> SqlError.of(SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in")
                        .at(name.position()));
        if (SystemTables.SCHEMAS.contains(schema)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for schema %s", schema)
                    .at(name.position());
        }
        if (QualifiedName.isTemporary(schema)
                ? !schema.equals(temporary)
                : !catalog.schemas().contains(schema)) {
            throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema)
                    .at(name.position());
        }
        return new QualifiedName(schema, name.last());
    }

    /// The schema that `name` is written with.
    public static Optional<String> schemaOf(DottedName name) {
        List<String> qualifier = name.qualifier();
        if (qualifier.size() > 2) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "improper qualified name (too many dotted names): %s", name)
                    .at(name.position());
        }
        if (qualifier.size() == 2 && !qualifier.getFirst().equals(DATABASE)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cross-database references are not implemented: \"%s\"",
                            name)
                    .at(name.position());
        }
        return qualifier.isEmpty() ? Optional.empty() : Optional.of(qualifier.getLast());
    }
}
