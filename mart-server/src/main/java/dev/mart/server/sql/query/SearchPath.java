package dev.mart.server.sql.query;

import com.google.common.base.Ascii;
import dev.mart.common.access.Privilege;
import dev.mart.common.access.Rights;
import dev.mart.common.access.Securable;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.SessionContext;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.system.Directory;
import dev.mart.server.system.SystemTable;
import dev.mart.server.system.SystemTables;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/// Finds the tables and views that names stand for.
///
/// @param schemas those in which a name without a schema is looked for, in order
/// @param visible which relations can be found
/// @param usable which schemas may be looked into
public record SearchPath(Catalog catalog, List<String> schemas, Predicate<Relation> visible, Predicate<String> usable) {
    static final String DATABASE = Directory.DATABASE;

    private static final Pattern ENTRY = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s]+");

    static SearchPath of(Catalog catalog, SessionContext session) {
        Rights rights = catalog.access().rightsOf(session.role());
        Predicate<String> usable =
                schema -> !catalog.schemas().contains(schema) || rights.has(Privilege.USAGE, Securable.schema(schema));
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
        return new SearchPath(catalog, schemas, _ -> true, usable);
    }

    /// A view's names keep their meaning, even if a table made later comes first on its path.
    static SearchPath of(Catalog catalog, View view) {
        return new SearchPath(
                catalog, view.searchPath(), relation -> view.dependencies().contains(relation.id()), _ -> true);
    }

    public Optional<Relation> find(DottedName name) {
        schemaOf(name).filter(usable.negate()).ifPresent(schema -> {
            throw Rights.denied(Securable.schema(schema)).at(name.position());
        });
        List<String> candidates = schemaOf(name).map(List::of).orElse(schemas);
        return candidates.stream()
                .flatMap(schema -> catalog.relation(new QualifiedName(schema, name.last())).stream())
                .filter(visible)
                .findFirst();
    }

    /// Empty if the name stands for something else, or nothing.
    Optional<SystemTable<?>> findSystemTable(DottedName name) {
        return schemaOf(name).map(List::of).orElseGet(() -> Directory.withCatalog(schemas)).stream()
                .map(schema -> new QualifiedName(schema, name.last()))
                .takeWhile(
                        candidate -> catalog.relation(candidate).filter(visible).isEmpty())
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
        String schema = schemaOf(name)
                .or(() -> schemas.stream().findFirst())
                .orElseThrow(() -> SqlError.of(SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in")
                        .at(name.position()));
        if (SystemTables.SCHEMAS.contains(schema)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for schema %s", schema)
                    .at(name.position());
        }
        if (!catalog.schemas().contains(schema)) {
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
