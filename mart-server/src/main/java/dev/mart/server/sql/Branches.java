package dev.mart.server.sql;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.server.sql.query.Constants;
import dev.mart.server.sql.query.Returning;
import dev.mart.server.sql.query.Steps;
import dev.mart.server.sql.query.TargetRows;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a statement does with each of its rows: the action of the first branch whose condition holds, if any does.
final class Branches {
    /// A null action leaves the row alone. `row` is what is inserted, for an action that inserts.
    private record Branch(Expression condition, Command.Modify.@Nullable Action action, List<Expression> row) {}

    private final TargetRows rows;
    private final List<Branch> branches = new ArrayList<>();

    Branches(TargetRows rows) {
        this.rows = rows;
    }

    @CanIgnoreReturnValue
    Branches add(Expression condition, Command.Modify.@Nullable Action action, List<Expression> row) {
        branches.add(new Branch(condition, action, row));
        return this;
    }

    /// A statement that `namesColumns` can tell what is in the table, by what it changes or by how it fails.
    Command.Modify finish(Command.Modify.Kind kind, Returning returning, boolean namesColumns) {
        TableDefinition table = rows.table();
        PlanNode plan = rows.plan();
        Expression chosen = number(0);
        if (branches.size() > 1
                || !branches.getFirst().condition().equals(Expression.TRUE)
                || branches.getFirst().action() == null) {
            // The choice is a column of its own, so that each condition is only computed once.
            List<Expression> columns = new ArrayList<>(Steps.references(plan));
            columns.add(new Expression.Case(
                    IntStream.range(0, branches.size())
                            .mapToObj(i -> new Expression.When(
                                    branches.get(i).condition(),
                                    branches.get(i).action() == null ? Constants.nullOf(SqlType.INTEGER) : number(i)))
                            .toList(),
                    Constants.nullOf(SqlType.INTEGER),
                    SqlType.INTEGER));
            chosen = new ColumnRef(columns.size() - 1, SqlType.INTEGER);
            plan = new Filter(Steps.compute(plan, columns), new Expression.Not(new Expression.IsNull(chosen)));
        }
        boolean changesKeys = branches.stream().anyMatch(this::changesKeys);
        List<Expression> outputs = new ArrayList<>(List.of(action(chosen), rows.rowId()));
        if (changesKeys) {
            table.primaryKey().forEach(ordinal -> outputs.add(rows.column(ordinal)));
        }
        int newRow = outputs.size();
        if (branches.stream().anyMatch(branch -> !branch.row().isEmpty())) {
            for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
                outputs.add(column(chosen, ordinal));
            }
        }
        int width = outputs.size();
        // To RETURNING, the table's columns are those of the new row, if there is one. Others are carried along.
        Map<ColumnRef, Expression> places = new HashMap<>();
        for (ColumnRef column : returning.inputs()) {
            boolean isNew = column.index() < width - newRow;
            places.put(column, new ColumnRef(isNew ? newRow + column.index() : outputs.size(), column.type()));
            if (!isNew) {
                outputs.add(column);
            }
        }
        return new Command.Modify(
                kind,
                table,
                returning.after(Steps.compute(plan, outputs), width, column -> requireNonNull(places.get(column))),
                changesKeys,
                needs(namesColumns),
                returning.columns());
    }

    private Set<Privilege> needs(boolean namesColumns) {
        Set<Privilege> needs = EnumSet.noneOf(Privilege.class);
        branches.stream()
                .map(Branch::action)
                .filter(Objects::nonNull)
                .forEach(action -> needs.add(
                        switch (action) {
                            case INSERT, REFUSE -> Privilege.INSERT;
                            case UPDATE -> Privilege.UPDATE;
                            case DELETE -> Privilege.DELETE;
                        }));
        if (namesColumns) {
            needs.add(Privilege.SELECT);
        }
        return needs;
    }

    private boolean changesKeys(Branch branch) {
        return branch.action() != null
                && (branch.action() != Command.Modify.Action.UPDATE
                        || rows.table().primaryKey().stream()
                                .anyMatch(ordinal -> !branch.row().get(ordinal).equals(rows.column(ordinal))));
    }

    private Expression action(Expression chosen) {
        return byBranch(
                chosen,
                SqlType.INTEGER,
                branch -> Optional.ofNullable(branch.action()).map(action -> number(action.code())));
    }

    private Expression column(Expression chosen, int ordinal) {
        return byBranch(
                chosen,
                rows.table().columns().get(ordinal).type(),
                branch -> branch.row().isEmpty()
                        ? Optional.empty()
                        : Optional.of(branch.row().get(ordinal)));
    }

    /// A value that depends on the branch. It does not matter for the branches that give none.
    private Expression byBranch(Expression chosen, SqlType type, Function<Branch, Optional<Expression>> values) {
        if (branches.size() == 1) {
            return values.apply(branches.getFirst()).orElseGet(() -> Constants.nullOf(type));
        }
        List<Expression.When> whens = new ArrayList<>();
        for (int i = 0; i < branches.size(); i++) {
            Expression isChosen = new Expression.Comparison(ComparisonOperator.EQUAL, chosen, number(i));
            values.apply(branches.get(i)).ifPresent(value -> whens.add(new Expression.When(isChosen, value)));
        }
        return whens.isEmpty() ? Constants.nullOf(type) : new Expression.Case(whens, Constants.nullOf(type), type);
    }

    private static Expression number(int value) {
        return new Expression.Constant(Value.of(value), SqlType.INTEGER);
    }
}
