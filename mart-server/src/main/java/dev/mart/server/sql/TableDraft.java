package dev.mart.server.sql;

import static java.util.Objects.requireNonNullElse;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Storage;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.server.sql.query.Steps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/// A table's definition while ALTER TABLE works on it, with what its rows would be if they had to be rewritten.
final class TableDraft {
    private static final Set<TypeKind> TEXTS = EnumSet.of(TypeKind.VARCHAR, TypeKind.TEXT);

    private final TableDefinition before;
    private final List<ColumnDefinition> columns;

    /// For each column, its value as computed from a row of the table as it was.
    private final List<Expression> values;

    private final List<ForeignKey> foreignKeys;
    private List<Integer> primaryKey;
    private List<Integer> fragmentBy;
    private List<Sort.Key> sortBy;
    private Storage storage;
    private boolean dimension;
    private boolean rewrites;

    TableDraft(TableDefinition before, List<ForeignKey> foreignKeys) {
        this.before = before;
        this.foreignKeys = new ArrayList<>(foreignKeys);
        columns = new ArrayList<>(before.columns());
        values = new ArrayList<>(Steps.references(Steps.scan(before)));
        primaryKey = before.primaryKey();
        fragmentBy = before.fragmentBy();
        sortBy = before.sortBy();
        storage = before.storage();
        dimension = before.dimension();
    }

    TableDefinition definition() {
        return new TableDefinition(
                before.id(),
                before.qualifiedName(),
                dimension,
                columns,
                primaryKey,
                fragmentBy,
                sortBy,
                foreignKeys,
                storage);
    }

    TableDefinition before() {
        return before;
    }

    /// The column's value, as computed from a row of the table as it was.
    Expression value(int ordinal) {
        return values.get(ordinal);
    }

    /// The rows to write anew, unless those that are stored will do.
    Optional<PlanNode> rewrittenRows() {
        return rewrites ? Optional.of(Steps.compute(Steps.scan(before), values)) : Optional.empty();
    }

    /// The rows so far take `value`. They are only rewritten if that differs among them, or may be a forbidden NULL.
    void add(ColumnDefinition column, Expression value) {
        if (storage.block(columns.size()) >= StatementLimits.MAX_TABLE_COLUMNS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS, "tables can have at most %d columns", StatementLimits.MAX_TABLE_COLUMNS);
        }
        Value fill =
                ConstantFolder.fold(value, List.of()) instanceof Expression.Constant constant ? constant.value() : null;
        rewrites |= fill == null || (column.notNull() && fill.equals(Value.NULL));
        storage = storage.adding(columns.size(), requireNonNullElse(fill, Value.NULL));
        columns.add(column);
        values.add(value);
    }

    /// Takes with it its place in SORT BY, and the foreign keys that it is in.
    void drop(int ordinal) {
        String name = columns.get(ordinal).name();
        if (primaryKey.contains(ordinal)) {
            throw SqlError.unsupported("dropping a column of the primary key");
        }
        if (fragmentBy.contains(ordinal)) {
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop column \"%s\" because table \"%s\" is fragmented by it",
                            name,
                            before.name())
                    .hint("Use ALTER TABLE ... SET FRAGMENT BY first.");
        }
        if (columns.size() == 1) {
            throw SqlError.unsupported("a table without columns");
        }
        UnaryOperator<Integer> moved = other -> other > ordinal ? other - 1 : other;
        primaryKey = primaryKey.stream().map(moved).toList();
        fragmentBy = fragmentBy.stream().map(moved).toList();
        sortBy = sortBy.stream()
                .filter(key -> key.column() != ordinal)
                .map(key -> new Sort.Key(moved.apply(key.column()), key.descending(), key.nullsFirst()))
                .toList();
        foreignKeys.removeIf(key -> key.columns().contains(ordinal));
        foreignKeys.replaceAll(key ->
                new ForeignKey(key.name(), key.columns().stream().map(moved).toList(), key.table()));
        storage = storage.dropping(ordinal);
        columns.remove(ordinal);
        values.remove(ordinal);
    }

    void rename(int ordinal, String name) {
        ColumnDefinition column = columns.get(ordinal);
        columns.set(ordinal, new ColumnDefinition(name, column.type(), column.notNull(), column.defaultValue()));
    }

    void setDefault(int ordinal, Expression value) {
        ColumnDefinition column = columns.get(ordinal);
        columns.set(ordinal, new ColumnDefinition(column.name(), column.type(), column.notNull(), value));
    }

    /// The rows are rewritten with `value`, unless it is a `plainCast` to a type that holds the same values and more.
    void setType(int ordinal, ColumnDefinition column, Expression value, boolean plainCast) {
        SqlType old = columns.get(ordinal).type();
        SqlType type = column.type();
        boolean longerText = TEXTS.contains(old.kind())
                && TEXTS.contains(type.kind())
                && (type.precision() == SqlType.UNBOUNDED
                        || (old.precision() != SqlType.UNBOUNDED && old.precision() <= type.precision()));
        if (!plainCast || !(longerText || old.equals(type))) {
            rewrites = true;
            storage = storage.unfilled(ordinal);
        }
        columns.set(ordinal, column);
        values.set(ordinal, value);
    }

    /// Writing the rows again is what checks them.
    void setNotNull(int ordinal, boolean notNull) {
        ColumnDefinition column = columns.get(ordinal);
        if (!notNull && primaryKey.contains(ordinal)) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "column \"%s\" is in a primary key", column.name());
        }
        rewrites |= notNull && !column.notNull();
        columns.set(ordinal, new ColumnDefinition(column.name(), column.type(), notNull, column.defaultValue()));
    }

    void setPrimaryKey(List<Integer> key) {
        if (!primaryKey.isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "multiple primary keys for table \"%s\" are not allowed",
                    before.name());
        }
        key.forEach(ordinal -> setNotNull(ordinal, true));
        primaryKey = key;
        rewrites = true;
        setLayout(dimension, fragmentBy);
    }

    /// As in CREATE TABLE, a fact table with no `columns` is fragmented by its primary key.
    void setLayout(boolean asDimension, List<Integer> by) {
        List<Integer> key = asDimension || !by.isEmpty() ? by : primaryKey;
        rewrites |= asDimension != dimension || !key.equals(fragmentBy);
        dimension = asDimension;
        fragmentBy = key;
    }

    void add(ForeignKey key) {
        foreignKeys.add(key);
    }

    /// Returns whether there was one of that name.
    boolean dropForeignKey(String name) {
        return foreignKeys.removeIf(key -> key.name().equals(name));
    }
}
