package dev.mart.server.sql;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.server.sql.Command.Modify.Action;
import dev.mart.server.sql.Command.Modify.Kind;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.Returning;
import dev.mart.server.sql.query.Steps;
import dev.mart.server.sql.query.TargetRows;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.RowClauses;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.Term;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Binds DELETE, UPDATE, MERGE, ON CONFLICT and RETURNING. Each becomes a query that says what to do with which rows.
final class ModifyBinder {
    private final Binding binding;
    private final QueryBinder queries;
    private final WriteBinder writes;
    private final List<Query.Item> returning;

    ModifyBinder(Binding binding, QueryBinder queries, List<Query.Item> returning) {
        this.returning = returning;
        this.binding = binding;
        this.queries = queries;
        writes = new WriteBinder(binding, queries);
    }

    Command insert(SqlStatement.Insert written) {
        return withReturning(writes.insert(written), written);
    }

    Command delete(SqlStatement.Delete delete) {
        TargetRows rows = target(delete.target(), "DELETE from")
                .crossedWith(delete.using())
                .where(delete.where());
        return new Branches(rows)
                .add(Expression.TRUE, Action.DELETE, List.of())
                .finish(Kind.DELETE, returned(rows), binding.columnLookUps() > 0);
    }

    Command update(SqlStatement.Update update) {
        TargetRows rows =
                target(update.target(), "UPDATE of").crossedWith(update.from()).where(update.where());
        return new Branches(rows)
                .add(Expression.TRUE, Action.UPDATE, updated(rows, update.assignments()))
                .finish(Kind.UPDATE, returned(rows), binding.columnLookUps() > 0);
    }

    Command merge(SqlStatement.Merge merge) {
        Set<Boolean> settled = new HashSet<>();
        for (RowClauses.When when : merge.clauses()) {
            if (settled.contains(when.matched())) {
                throw SqlError.of(
                                SqlState.SYNTAX_ERROR,
                                "unreachable WHEN clause specified after unconditional WHEN clause")
                        .at(when.position());
            }
            if (when.condition() == null) {
                settled.add(when.matched());
            }
        }
        TargetRows rows = target(merge.target(), "MERGE into")
                .matchedTo(merge.source(), merge.on(), !merge.clauses().stream().allMatch(RowClauses.When::matched));
        Branches branches = new Branches(rows);
        for (RowClauses.When when : merge.clauses()) {
            TargetRows visible = when.matched() ? rows : rows.hidingTable();
            Expression condition = both(
                    when.matched() ? isMatched(rows) : new Expression.IsNull(rows.rowId()),
                    visible.condition(when.condition(), "WHEN"));
            switch (when.action()) {
                case RowClauses.Update update ->
                    branches.add(condition, Action.UPDATE, updated(rows, update.assignments()));
                case RowClauses.Delete _ -> branches.add(condition, Action.DELETE, List.of());
                case RowClauses.Insert insert ->
                    branches.add(
                            condition,
                            Action.INSERT,
                            writes.row(rows.table(), insert.columns(), insert.values(), visible::value));
                case RowClauses.Nothing _ -> branches.add(condition, null, List.of());
            }
        }
        return branches.finish(Kind.MERGE, Returning.NOTHING, true);
    }

    Command upsert(SqlStatement.Upsert upsert) {
        Command.Insert insert = writes.insert(upsert.insert());
        TableDefinition table = insert.table();
        RowClauses.OnConflict conflict = upsert.conflict();
        checkArbiter(table, conflict);
        if (table.primaryKey().isEmpty()) {
            return withReturning(insert, upsert.insert());
        }
        Name alias = upsert.insert().alias();
        boolean updates = !conflict.assignments().isEmpty();
        PlanNode proposed = insert.rows();
        Expression repeatsKey = null;
        if (!(proposed instanceof Values values && values.rows().size() == 1)) {
            proposed = TargetRows.numberedBy(proposed, table.primaryKey(), !updates && hasOrder(proposed));
            repeatsKey = new Expression.Comparison(
                    ComparisonOperator.GREATER,
                    Steps.references(proposed).getLast(),
                    new Expression.Constant(Value.of(1), SqlType.BIGINT));
        }
        TargetRows rows = TargetRows.of(queries, table, alias).conflictingWith(proposed);
        Branches branches = new Branches(rows);
        if (updates) {
            List<Expression> row = updated(rows, conflict.assignments());
            branches.add(both(isMatched(rows), rows.condition(conflict.where(), "WHERE")), Action.UPDATE, row);
        }
        branches.add(isMatched(rows), null, List.of());
        if (repeatsKey != null) {
            branches.add(repeatsKey, updates ? Action.REFUSE : null, List.of());
        }
        return branches.add(Expression.TRUE, Action.INSERT, Steps.references(insert.rows()))
                .finish(
                        Kind.INSERT,
                        returned(TargetRows.of(queries, table, alias)),
                        updates || !conflict.columns().isEmpty());
    }

    private Command withReturning(Command.Insert insert, SqlStatement.Insert written) {
        if (returning.isEmpty()) {
            return insert;
        }
        Returning returned = returned(TargetRows.of(queries, insert.table(), written.alias()));
        PlanNode rows = insert.rows();
        return new Command.Insert(
                insert.table(), returned.after(rows, rows.columns().size(), column -> column), returned.columns());
    }

    /// To return a column takes the right to read it.
    private Returning returned(TargetRows rows) {

        Returning returned = rows.returning(returning);
        if (returned.inputs().stream()
                .anyMatch(column -> column.index() < rows.table().columns().size())) {
            binding.noteRead(binding.catalog().table(rows.table().id()).orElseThrow());
        }
        return returned;
    }

    /// Whether the statement says which of two rows comes first. A table's rows are in no order.
    private static boolean hasOrder(PlanNode rows) {
        return Plans.nodes(rows).anyMatch(Sort.class::isInstance)
                || Plans.nodes(rows).noneMatch(Scan.class::isInstance);
    }

    private static void checkArbiter(TableDefinition table, RowClauses.OnConflict conflict) {
        Name constraint = conflict.constraint();
        if (constraint != null) {
            if (table.primaryKey().isEmpty() || !constraint.text().equals(table.name() + "_pkey")) {
                throw SqlError.of(
                        SqlState.UNDEFINED_OBJECT,
                        "constraint \"%s\" for table \"%s\" does not exist",
                        constraint.text(),
                        table.name());
            }
        } else if (!conflict.columns().isEmpty()) {
            Set<Integer> columns = conflict.columns().stream()
                    .map(name -> WriteBinder.ordinal(table, name))
                    .collect(Collectors.toSet());
            if (!columns.equals(Set.copyOf(table.primaryKey()))) {
                throw SqlError.of(
                        SqlState.INVALID_COLUMN_REFERENCE,
                        "there is no unique or exclusion constraint matching the ON CONFLICT specification");
            }
        } else if (!conflict.assignments().isEmpty()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "ON CONFLICT DO UPDATE requires inference specification or constraint name")
                    .hint("For example, ON CONFLICT (column_name).")
                    .at(conflict.position());
        }
    }

    private TargetRows target(RowClauses.Target target, String statement) {
        return TargetRows.of(queries, writes.table(target.name(), statement), target.alias());
    }

    /// The whole row as the assignments leave it.
    private List<Expression> updated(TargetRows rows, List<RowClauses.Assignment> assignments) {
        TableDefinition table = rows.table();
        Expression[] row = new Expression[table.columns().size()];
        for (RowClauses.Assignment assignment : assignments) {
            List<Term> values = valuesOf(assignment);
            for (int i = 0; i < values.size(); i++) {
                Name name = assignment.columns().get(i);
                int ordinal = WriteBinder.ordinal(table, name);
                if (row[ordinal] != null) {
                    throw SqlError.of(SqlState.SYNTAX_ERROR, "multiple assignments to same column \"%s\"", name.text());
                }
                ColumnDefinition column = table.columns().get(ordinal);
                row[ordinal] = values.get(i) instanceof Term.Default
                        ? new ColumnDefaults(binding).of(column)
                        : binding.typing().assign(rows.value(values.get(i)), column, "expression");
            }
        }
        Arrays.setAll(row, ordinal -> row[ordinal] == null ? rows.column(ordinal) : row[ordinal]);
        return List.of(row);
    }

    private static List<Term> valuesOf(RowClauses.Assignment assignment) {
        Term value = assignment.value();
        if (!assignment.listed()) {
            return List.of(value);
        }
        if (value instanceof Term.Subquery) {
            throw SqlError.unsupported("assigning a subquery to a list of columns")
                    .hint("Join it with FROM instead.")
                    .at(value.start());
        }
        if (!(value instanceof Term.Row row)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
                    .at(value.start());
        }
        if (row.fields().size() != assignment.columns().size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "number of columns does not match number of values")
                    .at(value.start());
        }
        return row.fields();
    }

    private static Expression isMatched(TargetRows rows) {
        return new Expression.Not(new Expression.IsNull(rows.rowId()));
    }

    private static Expression both(Expression first, Expression second) {
        return second.equals(Expression.TRUE) ? first : new Expression.And(List.of(first, second));
    }
}
