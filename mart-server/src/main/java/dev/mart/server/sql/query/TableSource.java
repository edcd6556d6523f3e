package dev.mart.server.sql.query;

import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.ViewSource;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/// Gives a query the rows of a table, under the names that it knows the columns by.
final class TableSource {
    private TableSource() {}

    /// The table as it is. The binding notes which of its columns are used, in case the statement makes a view.
    static FromBinder.Source current(String name, TableDefinition table) {
        PlanNode plan = Steps.scan(table);
        List<Namespace.Field> fields = Namespace.fieldsOf(plan.columns()).stream()
                .map(field -> new Namespace.Field(
                        field.name(),
                        field.index(),
                        field.type(),
                        new SourceColumn(table.id(), table.storage().block(field.index()))))
                .toList();
        return FromBinder.Source.of(
                plan,
                Namespace.of(new Namespace.Range(name, table.qualifiedName(), false, fields, table.primaryKey())));
    }

    /// The table as it was when a view was made. A column that has been dropped since is not used, but keeps its place.
    static FromBinder.Source asSeen(String name, TableDefinition table, ViewSource seen) {
        PlanNode scan = Steps.scan(table);
        List<Expression> current = Steps.references(scan);
        List<Integer> blocks = IntStream.range(0, current.size())
                .mapToObj(table.storage()::block)
                .toList();
        List<Integer> ordinals = seen.columns().stream()
                .map(column -> blocks.indexOf(column.block()))
                .toList();
        List<Expression> values = ordinals.stream()
                .map(ordinal -> ordinal < 0 ? Constants.nullOf(SqlType.TEXT) : current.get(ordinal))
                .toList();
        List<String> names = seen.columns().stream().map(ViewSource.Place::name).toList();
        PlanNode plan =
                values.equals(current) && names.equals(Steps.names(scan)) ? scan : new Project(scan, values, names);
        List<Integer> key = ordinals.containsAll(table.primaryKey())
                ? table.primaryKey().stream().map(ordinals::indexOf).toList()
                : List.of();
        return FromBinder.Source.of(
                plan,
                Namespace.of(new Namespace.Range(name, seen.name(), false, Namespace.fieldsOf(plan.columns()), key)));
    }
}
