package dev.mart.server.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.Constants;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.TypeNames;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.SortItem;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.TableElement;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.TypeName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds CREATE TABLE.
final class TableBinder {
    private final Binding binding;
    private final List<ColumnDefinition> columns = new ArrayList<>();
    private TableElement.@Nullable PrimaryKey primaryKey;

    TableBinder(Binding binding) {
        this.binding = binding;
    }

    Command create(SqlStatement.CreateTable create) {
        QualifiedName name = binding.searchPath().forCreation(create.name());
        List<TableElement.References> foreignKeys = new ArrayList<>();
        Deque<TableElement> elements = new ArrayDeque<>(create.elements());
        while (!elements.isEmpty()) {
            switch (elements.remove()) {
                case TableElement.Column column -> {
                    columns.add(column(column, name));
                    column.keys().reversed().forEach(elements::addFirst);
                }
                case TableElement.Like like -> addColumns(like, name);
                case TableElement.PrimaryKey key -> setPrimaryKey(key, name);
                case TableElement.References key -> foreignKeys.add(key);
            }
        }
        TableDefinition table = define(name, create.layout());
        for (TableElement.References written : foreignKeys) {
            ForeignKey key = new ForeignKeys(binding).bind(table, written);
            table = table.withForeignKeys(
                    Stream.concat(table.foreignKeys().stream(), Stream.of(key)).toList());
        }
        return command(table, create.ifNotExists(), create.layout());
    }

    Command createAs(SqlStatement.CreateTableAs create) {
        PlanNode rows = new QueryBinder(binding).bind(create.query()).plan();
        if (create.columns().size() > rows.columns().size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "too many column names were specified");
        }
        for (Column column : renamed(rows.columns(), create.columns())) {
            columns.add(plain(column, false));
        }
        TableDefinition table = define(binding.searchPath().forCreation(create.name()), create.layout());
        return new Command.CreateTableAs(
                command(table, create.ifNotExists(), create.layout()), rows, create.withData());
    }

    private static Command.CreateTable command(
            TableDefinition table, boolean ifNotExists, SqlStatement.TableLayout layout) {
        if (layout.onCommit() != null
                && !QualifiedName.isTemporary(table.qualifiedName().schema())) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "ON COMMIT can only be used on temporary tables");
        }
        return new Command.CreateTable(
                table, ifNotExists, requireNonNullElse(layout.onCommit(), Command.OnCommit.PRESERVE_ROWS));
    }

    private void addColumns(TableElement.Like like, QualifiedName name) {
        Relation source = binding.searchPath().require(like.source());
        binding.noteRead(source);
        switch (source) {
            case View view -> view.columns().forEach(column -> columns.add(plain(column, false)));
            case Table table -> {
                List<ColumnDefinition> copied = table.definition().columns();
                copied.forEach(
                        column -> columns.add(like.defaults() ? column : plain(column.column(), column.notNull())));
                List<Name> key = table.definition().primaryKey().stream()
                        .map(ordinal -> new Name(copied.get(ordinal).name(), 0))
                        .toList();
                if (like.primaryKey() && !key.isEmpty()) {
                    setPrimaryKey(new TableElement.PrimaryKey(key, 0), name);
                }
            }
        }
    }

    /// A column with no default.
    private static ColumnDefinition plain(Column column, boolean notNull) {
        return new ColumnDefinition(column.name(), column.type(), notNull, Constants.nullOf(column.type()));
    }

    static SqlType columnType(TypeName written) {
        SqlType type = TypeNames.resolve(written);
        if (!written.fields().isEmpty()) {
            throw SqlError.unsupported("an interval column with fields").at(written.position());
        }
        return type;
    }

    /// The `columns`, with the first ones given the `names`.
    static List<Column> renamed(List<Column> columns, List<Name> names) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> i < names.size()
                        ? new Column(names.get(i).text(), columns.get(i).type())
                        : columns.get(i))
                .toList();
    }

    static void checkColumnNames(List<String> names) {
        if (names.size() > StatementLimits.MAX_TABLE_COLUMNS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS, "tables can have at most %d columns", StatementLimits.MAX_TABLE_COLUMNS);
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw duplicateColumn(name);
            }
        }
    }

    static SqlError duplicateColumn(String name) {
        return SqlError.of(SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", name);
    }

    /// Leaves the keys among its constraints to the caller.
    ColumnDefinition column(TableElement.Column written, QualifiedName table) {
        String name = written.name().text();
        SqlType type = columnType(written.type());
        ColumnDefinition plain = plain(new Column(name, type), false);
        Boolean nullable = null;
        Expression defaultValue = null;
        for (TableElement.Constraint constraint : written.constraints()) {
            switch (constraint) {
                case TableElement.PrimaryKey _, TableElement.References _ -> {}
                case TableElement.Collation(DottedName collation) ->
                    TypeNames.checkCollation(collation, type, collation.position());
                case TableElement.Nullability(boolean allowed, int position) -> {
                    if (nullable != null && nullable != allowed) {
                        throw conflict("conflicting NULL/NOT NULL declarations", name, table)
                                .at(position);
                    }
                    nullable = allowed;
                }
                case TableElement.Default value -> {
                    if (defaultValue != null) {
                        throw conflict("multiple default values specified", name, table)
                                .at(value.position());
                    }
                    defaultValue = new ColumnDefaults(binding).define(plain, value);
                }
            }
        }
        return new ColumnDefinition(
                name, type, nullable != null && !nullable, defaultValue == null ? plain.defaultValue() : defaultValue);
    }

    private static SqlError conflict(String what, String column, QualifiedName table) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s for column \"%s\" of table \"%s\"", what, column, table.name());
    }

    private void setPrimaryKey(TableElement.PrimaryKey key, QualifiedName table) {
        if (primaryKey != null) {
            throw SqlError.of(
                            SqlState.INVALID_TABLE_DEFINITION,
                            "multiple primary keys for table \"%s\" are not allowed",
                            table.name())
                    .at(key.position());
        }
        primaryKey = key;
    }

    private TableDefinition define(QualifiedName name, SqlStatement.TableLayout layout) {
        checkColumnNames(columns.stream().map(ColumnDefinition::name).toList());
        columns.forEach(column -> TypeNames.checkStorable(column.type()));
        if (columns.isEmpty()) {
            throw SqlError.unsupported("a table without columns");
        }
        if (layout.dimension() && !layout.fragmentBy().isEmpty()) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "a dimension table cannot have FRAGMENT BY")
                    .detail("Every node holds all of a dimension's rows.")
                    .at(layout.fragmentBy().getFirst().position());
        }
        List<Integer> key = primaryKey == null ? List.of() : ordinals(primaryKey.columns(), "primary key constraint");
        for (int ordinal : key) {
            ColumnDefinition column = columns.get(ordinal);
            columns.set(ordinal, new ColumnDefinition(column.name(), column.type(), true, column.defaultValue()));
        }
        return new TableDefinition(
                UUID.randomUUID(),
                name,
                layout.dimension(),
                columns,
                key,
                layout.dimension() || !layout.fragmentBy().isEmpty()
                        ? ordinals(layout.fragmentBy(), "FRAGMENT BY")
                        : key,
                order(layout.sortBy()));
    }

    private List<Sort.Key> order(List<SortItem> items) {
        List<Name> names = items.stream()
                .map(item -> {
                    if (item.term() instanceof Term.Column(DottedName name)
                            && name.qualifier().isEmpty()) {
                        return new Name(name.last(), name.position());
                    }
                    throw SqlError.unsupported("an expression in SORT BY")
                            .at(item.term().start());
                })
                .toList();
        List<Integer> ordinals = ordinals(names, "SORT BY");
        return IntStream.range(0, items.size())
                .mapToObj(i -> new Sort.Key(
                        ordinals.get(i), items.get(i).descending(), items.get(i).nullsFirst()))
                .toList();
    }

    private List<Integer> ordinals(List<Name> names, String clause) {
        Set<Integer> ordinals = new LinkedHashSet<>();
        for (Name name : names) {
            int ordinal = Iterables.indexOf(columns, column -> column.name().equals(name.text()));
            if (ordinal < 0) {
                throw SqlError.of(SqlState.UNDEFINED_COLUMN, "column \"%s\" named in key does not exist", name.text())
                        .at(name.position());
            }
            if (!ordinals.add(ordinal)) {
                throw SqlError.of(SqlState.DUPLICATE_COLUMN, "column \"%s\" appears twice in %s", name.text(), clause)
                        .at(name.position());
            }
        }
        return List.copyOf(ordinals);
    }
}
