package dev.mart.server.sql.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// Builds a query's aggregation, and rewrites the expressions above it to read groups instead of rows.
final class Grouping {
    private final Scope scope;
    private final Placeholders placeholders;
    private final Numbering<Expression> keys;
    private final List<Set<Integer>> sets;
    private final Map<Placeholders.Pending, Expression> results = new HashMap<>();

    Grouping(Scope scope, Numbering<Expression> keys, List<Set<Integer>> sets) {
        this.scope = scope;
        this.keys = keys;
        this.sets = sets.stream().<Set<Integer>>map(TreeSet::new).toList();
        placeholders = scope.placeholders();
    }

    /// `above` are all the expressions that will be given to [#rewrite].
    PlanNode plan(PlanNode input, List<Expression> above) {
        above.forEach(this::checkGrouped);
        placeholders.groupedInputs().forEach(this::checkGrouped);

        Numbering<Expression> inputs = new Numbering<>();
        List<Integer> keyColumns = inputs.numbersOf(keys.items());
        boolean expands = sets.size() > 1;
        List<Placeholders.Aggregated> aggregates = placeholders.all(Placeholders.Aggregated.class);
        List<AggregateCall> calls = aggregates.stream()
                .map(aggregate -> call(aggregate, inputs, expands))
                .toList();
        PlanNode rows = Steps.compute(input, inputs.items());
        if (expands) {
            rows = new Expand(rows, keyColumns, sets.stream().map(List::copyOf).toList());
            keyColumns = IntStream.rangeClosed(0, keyColumns.size())
                    .mapToObj(key -> inputs.items().size() + key)
                    .toList();
        }
        for (int i = 0; i < aggregates.size(); i++) {
            results.put(
                    aggregates.get(i),
                    new ColumnRef(keyColumns.size() + i, aggregates.get(i).type()));
        }
        return keyColumns.isEmpty() && calls.isEmpty() ? Steps.oneRow() : new Aggregate(rows, keyColumns, calls);
    }

    Expression rewrite(Expression expression) {
        int key = keys.find(expression);
        return key >= 0 ? new ColumnRef(key, expression.type()) : rewriteParts(expression);
    }

    /// A constant inside an expression is not taken for a key that happens to equal it.
    private Expression rewriteParts(Expression expression) {
        if (!(expression instanceof ColumnRef column)) {
            return Expressions.mapOperands(
                    expression, part -> part instanceof Expression.Constant ? part : rewrite(part));
        }
        return switch (requireNonNull(placeholders.behind(column))) {
            case Placeholders.Aggregated aggregate -> requireNonNull(results.get(aggregate));
            case Placeholders.GroupingMask mask -> mask(mask, placeholders.position(column));
            case Placeholders.Windowed _, Placeholders.Generated _ -> column;
        };
    }

    private static AggregateCall call(
            Placeholders.Aggregated aggregate, Numbering<Expression> inputs, boolean expands) {
        // Expand adds a row of NULLs for each empty set, which count(*) must not see.
        List<Expression> arguments =
                expands && aggregate.arguments().isEmpty() ? List.of(Expression.TRUE) : aggregate.arguments();
        return new AggregateCall(
                aggregate.kind(),
                inputs.numbersOf(arguments),
                aggregate.distinct(),
                aggregate.order().stream()
                        .map(key -> key.on(inputs.numberOf(key.value())))
                        .toList(),
                new Column(Ascii.toLowerCase(aggregate.kind().name()), aggregate.type()));
    }

    /// GROUPING has a bit for each argument, which is 1 in the sets that lack it.
    private Expression mask(Placeholders.GroupingMask mask, int position) {
        List<Integer> arguments = mask.keys().stream().map(keys::find).toList();
        if (arguments.contains(-1)) {
            int at = mask.keys().get(arguments.indexOf(-1)) instanceof ColumnRef column
                    ? placeholders.position(column)
                    : position;
            throw SqlError.of(
                            SqlState.GROUPING_ERROR,
                            "arguments to GROUPING must be grouping expressions of the associated query level")
                    .at(at);
        }
        Expression setNumber = new ColumnRef(keys.items().size(), SqlType.INTEGER);
        List<Expression.When> whens = new ArrayList<>();
        for (int number = 0; number < sets.size(); number++) {
            int bits = 0;
            for (int key : arguments) {
                bits = bits << 1 | (sets.get(number).contains(key) ? 0 : 1);
            }
            if (bits != 0) {
                Expression inSet =
                        new Expression.Comparison(ComparisonOperator.EQUAL, setNumber, Constants.integer(number));
                whens.add(new Expression.When(inSet, Constants.integer(bits)));
            }
        }
        return whens.isEmpty()
                ? Constants.integer(0)
                : new Expression.Case(whens, Constants.integer(0), SqlType.INTEGER);
    }

    private void checkGrouped(Expression expression) {
        checkGrouped(expression, false);
    }

    private void checkGrouped(Expression expression, boolean inSubquery) {
        if (keys.find(expression) >= 0) {
            return;
        }
        if (!(expression instanceof ColumnRef column) || column.index() < 0) {
            List<Expression> handedDown =
                    expression instanceof Expression.Subquery subquery ? subquery.arguments() : List.of();
            Expressions.operands(expression).forEach(part -> checkGrouped(part, handedDown.contains(part)));
        } else if (placeholders.isPrecomputed(column)) {
            throw Scope.volatileOperand("CASE, NULLIF or IN").at(placeholders.position(column));
        } else if (isDeterminedByKeys(column)) {
            int key = keys.numberOf(column);
            sets.forEach(set -> set.add(key));
        } else {
            String name = scope.names().describe(column.index());
            throw (inSubquery
                            ? SqlError.of(
                                    SqlState.GROUPING_ERROR,
                                    "subquery uses ungrouped column \"%s\" from outer query",
                                    name)
                            : SqlError.of(
                                    SqlState.GROUPING_ERROR,
                                    "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate"
                                            + " function",
                                    name))
                    .at(placeholders.position(column));
        }
    }

    /// Whether every set has the whole primary key of the column's table.
    private boolean isDeterminedByKeys(ColumnRef column) {
        return scope.names().ranges().stream()
                .filter(range -> !range.primaryKey().isEmpty())
                .filter(range -> range.fields().stream().anyMatch(field -> field.index() == column.index()))
                .anyMatch(range -> range.primaryKey().stream()
                        .map(place -> keys.find(range.fields().get(place).reference()))
                        .allMatch(key -> sets.stream().allMatch(set -> set.contains(key))));
    }
}
