package dev.mart.server.sql;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.engine.function.QuotingFunctions;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.SearchPath;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.system.SystemTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// Binds CREATE VIEW, CREATE SCHEMA, CREATE IMPORT and DROP.
final class SchemaBinder {
    private final Binding binding;

    SchemaBinder(Binding binding) {
        this.binding = binding;
    }

    static Command createSchema(SqlStatement.CreateSchema create) {
        String name = create.name().text();
        if (name.startsWith("pg_")) {
            throw SqlError.of(SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name)
                    .detail("The prefix \"pg_\" is reserved for system schemas.");
        }
        if (SystemTables.SCHEMAS.contains(name)) {
            throw SqlError.of(SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name)
                    .detail("A system schema has that name.");
        }
        return new Command.CreateSchema(
                name,
                create.ifNotExists(),
                create.owner() == null ? null : create.owner().text());
    }

    Command createView(SqlStatement.CreateView create) {
        List<Column> selected =
                new QueryBinder(binding).bind(create.query()).plan().columns();
        if (binding.hasParameters()) {
            throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "a view cannot have parameters");
        }
        if (create.columns().size() > selected.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "CREATE VIEW specifies more column names than columns");
        }
        List<Column> columns = TableBinder.renamed(selected, create.columns());
        TableBinder.checkColumnNames(columns.stream().map(Column::name).toList());
        SearchPath path = binding.searchPath();
        // A view cannot outlive what it reads.
        boolean temporary = binding.viewSources().values().stream()
                .anyMatch(source -> QualifiedName.isTemporary(source.name().schema()));
        QualifiedName name = path.forCreation(temporary ? create.name().temporary() : create.name());
        Optional<Relation> old = binding.catalog().relation(name).filter(_ -> create.replace());
        old.ifPresent(relation -> checkReplacement(relation, columns));
        UUID id = old.map(Relation::id).orElseGet(UUID::randomUUID);
        return new Command.CreateView(
                new View(
                        id, name, create.sql(), path.schemas(), columns, binding.dependencies(), binding.viewSources()),
                create.replace());
    }

    private void checkReplacement(Relation relation, List<Column> columns) {
        if (!(relation instanceof View old)) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is not a view",
                    relation.qualifiedName().name());
        }
        if (columns.size() < old.columns().size()) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "cannot drop columns from view");
        }
        for (int i = 0; i < old.columns().size(); i++) {
            Column before = old.columns().get(i);
            Column after = columns.get(i);
            if (!before.name().equals(after.name())) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot change name of view column \"%s\" to \"%s\"",
                        before.name(),
                        after.name());
            }
            if (!before.type().equals(after.type())) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot change data type of view column \"%s\" from %s to %s",
                        before.name(),
                        before.type(),
                        after.type());
            }
        }
        SuccessorsFunction<UUID> uses = id ->
                binding.catalog().relation(id).orElse(null) instanceof View view ? view.dependencies() : List.of();
        if (Iterables.contains(Traverser.forGraph(uses).breadthFirst(binding.dependencies()), old.id())) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in rules for relation \"%s\"",
                    old.qualifiedName().name());
        }
    }

    /// A source in Mart keeps the search path that it was written under.
    Command createImport(SqlStatement.CreateImport create) {
        QualifiedName into = binding.searchPath().require(create.into()).qualifiedName();
        List<Command.Option> options = new ArrayList<>(create.options());
        if (options.stream().map(Command.Option::name).noneMatch(Set.of("url", "files", "search_path")::contains)) {
            options.add(new Command.Option(
                    "search_path",
                    binding.searchPath().schemas().stream()
                            .map(QuotingFunctions::identifier)
                            .toList()));
            if (create.query() != null) {
                var _ = new QueryBinder(binding).bind(create.query());
            }
        }
        return new Command.Import.Create(create.name().text(), create.ifNotExists(), into, options);
    }

    Command drop(SqlStatement.Drop drop) {
        if (drop.kind() == SqlStatement.Drop.Kind.SCHEMA) {
            return new Command.DropSchemas(
                    drop.names().stream().map(DottedName::toString).distinct().toList(),
                    drop.ifExists(),
                    drop.cascade());
        }
        String kind = Ascii.toLowerCase(drop.kind().name());
        Map<UUID, Relation> found = new LinkedHashMap<>();
        List<String> notices = new ArrayList<>();
        for (DottedName name : drop.names()) {
            Relation relation = binding.searchPath().find(name).orElse(null);
            if (relation == null) {
                SqlError missing = missing(kind, name);
                if (!drop.ifExists()) {
                    throw missing;
                }
                notices.add(missing.getMessage() + ", skipping");
            } else if (relation.kind().equals(kind)) {
                found.put(relation.id(), relation);
            } else {
                throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a %s", name.last(), kind)
                        .hint("Use DROP " + Ascii.toUpperCase(relation.kind()) + " to remove a " + relation.kind()
                                + ".");
            }
        }
        return new Command.DropRelations("DROP " + drop.kind(), List.copyOf(found.values()), drop.cascade(), notices);
    }

    private SqlError missing(String kind, DottedName name) {
        return SearchPath.schemaOf(name)
                .filter(schema -> !binding.catalog().schemas().contains(schema))
                .map(schema -> SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema))
                .orElseGet(() -> SqlError.of(SqlState.UNDEFINED_TABLE, "%s \"%s\" does not exist", kind, name.last()));
    }
}
