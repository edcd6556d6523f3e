package dev.mart.server.sql;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.BoundQuery;
import dev.mart.server.sql.query.Operand;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.Steps;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.Term;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Binds INSERT, and COPY of a table.
final class WriteBinder {
    private final Binding binding;
    private final ColumnDefaults defaults;

    WriteBinder(Binding binding) {
        this.binding = binding;
        defaults = new ColumnDefaults(binding);
    }

    Command insert(SqlStatement.Insert insert) {
        if (!(binding.searchPath().require(insert.table()) instanceof Table target)) {
            throw SqlError.unsupported("INSERT into a view").at(insert.table().position());
        }
        TableDefinition table = target.definition();
        List<Integer> targets = ordinals(table, insert.columns());
        List<Column> columns =
                table.columns().stream().map(ColumnDefinition::column).toList();
        QueryBinder queries = new QueryBinder(binding).under(insert.with());
        Query query = insert.rows();
        if (query == null) {
            return new Command.Insert(table, new Values(columns, List.of(complete(table, List.of(), List.of()))));
        }
        if (query.isBare() && query.body() instanceof Query.Values values) {
            QueryBinder.checkRowLengths(values);
            checkWidth(
                    insert,
                    targets,
                    values.rows().getFirst().stream().map(Term::start).toList());
            List<List<Expression>> rows = values.rows().stream()
                    .map(row -> complete(
                            table,
                            targets,
                            Lists.transform(
                                    row,
                                    term -> term instanceof Term.Default
                                            ? Optional.empty()
                                            : Optional.of(queries.value(term)))))
                    .toList();
            return new Command.Insert(table, new Values(columns, rows));
        }
        BoundQuery rows = queries.bind(query);
        checkWidth(
                insert, targets, rows.columns().stream().map(Operand::position).toList());
        List<Expression> values = complete(
                table, targets, rows.columns().stream().map(Optional::of).toList());
        return new Command.Insert(
                table,
                new Project(
                        rows.plan(), values, columns.stream().map(Column::name).toList()));
    }

    Command copy(SqlStatement.CopyTable copy) {
        Relation relation =
                binding.searchPath().require(new DottedName(copy.table().parts(), 0));
        if (!(relation instanceof Table target)) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot copy %s view \"%s\"",
                            copy.inward() ? "to" : "from",
                            copy.table().last())
                    .hint(copy.inward() ? null : "Try the COPY (SELECT ...) TO variant.");
        }
        TableDefinition table = target.definition();
        List<Integer> ordinals = ordinals(table, copy.columns());
        if (copy.inward()) {
            return new Command.CopyFrom(
                    table, ordinals, table.columns().stream().map(defaults::of).toList(), copy.options());
        }
        List<Expression> values = ordinals.stream()
                .<Expression>map(i -> new ColumnRef(i, table.columns().get(i).type()))
                .toList();
        List<String> names =
                ordinals.stream().map(i -> table.columns().get(i).name()).toList();
        return new Command.CopyTo(new Project(Steps.scan(table), values, names), copy.options());
    }

    /// A whole row of the table, from `values` for its first `targets` and defaults for what is empty or missing.
    private List<Expression> complete(TableDefinition table, List<Integer> targets, List<Optional<Operand>> values) {
        Expression[] row = new Expression[table.columns().size()];
        for (int i = 0; i < values.size(); i++) {
            int target = targets.get(i);
            values.get(i)
                    .ifPresent(value -> row[target] =
                            binding.typing().assign(value, table.columns().get(target), "expression"));
        }
        Arrays.setAll(row, i -> row[i] == null ? defaults.of(table.columns().get(i)) : row[i]);
        return List.of(row);
    }

    /// `positions` has one for each value in a row.
    private static void checkWidth(SqlStatement.Insert insert, List<Integer> targets, List<Integer> positions) {
        if (positions.size() > targets.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more expressions than target columns")
                    .at(positions.get(targets.size()));
        }
        if (positions.size() < insert.columns().size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more target columns than expressions")
                    .at(insert.columns().get(positions.size()).position());
        }
    }

    /// The places of the named columns, or of all if none is named.
    private static List<Integer> ordinals(TableDefinition table, List<Name> written) {
        List<String> names =
                table.columns().stream().map(ColumnDefinition::name).toList();
        Set<Integer> ordinals = new LinkedHashSet<>();
        for (Name name : written) {
            int ordinal = names.indexOf(name.text());
            if (ordinal < 0) {
                throw SqlError.of(
                                SqlState.UNDEFINED_COLUMN,
                                "column \"%s\" of relation \"%s\" does not exist",
                                name.text(),
                                table.name())
                        .at(name.position());
            }
            if (!ordinals.add(ordinal)) {
                throw TableBinder.duplicateColumn(name.text()).at(name.position());
            }
        }
        return written.isEmpty() ? IntStream.range(0, names.size()).boxed().toList() : List.copyOf(ordinals);
    }
}
