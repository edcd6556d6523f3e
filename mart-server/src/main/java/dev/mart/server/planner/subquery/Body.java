package dev.mart.server.planner.subquery;

import com.google.common.collect.Streams;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A subquery's plan with the filters and projections at its top taken off, so that they can become the condition of
/// a join and the expressions above it. For most subqueries, that leaves no outer reference in `rows`.
///
/// @param conditions which of `rows` count
/// @param outputs the subquery's columns, over those of `rows`
record Body(PlanNode rows, List<Expression> conditions, List<Expression> outputs) {
    /// Projections that each use a column twice would double the size of the outputs each time.
    private static final int MAX_INLINED = 200;

    /// The plan left whole.
    static Body whole(PlanNode plan) {
        return new Body(plan, List.of(), Nodes.columnsOf(plan));
    }

    /// If `onlyExistence`, it does not matter how often a row occurs.
    static Body of(PlanNode plan, boolean onlyExistence) {
        if (plan instanceof Sort sort) {
            return of(sort.input(), onlyExistence);
        }
        if (plan instanceof Project project && Nodes.isDeterministic(project)) {
            Body input = of(project.input(), onlyExistence);
            return Conditions.size(input.outputs) - input.outputs.size() > MAX_INLINED
                    ? whole(plan)
                    : input.project(project.expressions());
        }
        if (plan instanceof Filter filter && OuterRefs.in(filter)) {
            return of(filter.input(), onlyExistence).filter(filter.condition());
        }
        if (onlyExistence
                && plan instanceof Aggregate(var input, var keys, var calls, var _)
                && calls.isEmpty()
                && !keys.isEmpty()) {
            return of(Nodes.select(input, keys), true);
        }
        if (plan instanceof Values values && values.rows().size() == 1 && Nodes.isDeterministic(values)) {
            return new Body(Nodes.ONE_ROW, List.of(), values.rows().getFirst());
        }
        return whole(plan);
    }

    /// The body of an EXISTS, for which a limit of one row or more changes nothing.
    static Body ofExists(PlanNode plan) {
        if (plan instanceof Project project) {
            return ofExists(project.input());
        }
        return plan instanceof Limit(var input, Constant offset, Constant(Value.Int64(long count), var _), var _)
                        && count > 0
                        && (Conditions.isNull(offset) || offset.value().equals(Value.of(0)))
                ? ofExists(input)
                : of(plan, true);
    }

    /// Whether `rows` is exactly one row, whatever the outer row is.
    boolean isOneRow() {
        return rows.equals(Nodes.ONE_ROW)
                || (rows instanceof Aggregate aggregate && aggregate.keys().isEmpty());
    }

    /// The same body over rows that have been unnested. Those of an aggregate without keys will be outer-joined, so
    /// its results are NULL for an outer row that has no group.
    Body over(PlanNode unnested) {
        if (!(isOneRow() && rows instanceof Aggregate aggregate)) {
            return new Body(unnested, conditions, outputs);
        }
        List<Expression> averages = Averages.in(Nodes.concat(conditions, outputs), aggregate);
        PlanNode groups = Nodes.append(unnested, averages);
        List<Expression> columns = Nodes.columnsOf(groups);
        Map<Expression, Expression> replacements = new HashMap<>();
        Streams.forEachPair(
                columns.stream(), Calls.zeroIfNoRows(aggregate.calls(), columns).stream(), replacements::put);
        Streams.forEachPair(averages.stream(), columns.stream().skip(Nodes.width(unnested)), replacements::put);
        return new Body(groups, replace(conditions, replacements), replace(outputs, replacements));
    }

    private static List<Expression> replace(List<Expression> expressions, Map<Expression, Expression> replacements) {
        return expressions.stream()
                .map(expression -> replace(expression, replacements))
                .toList();
    }

    private static Expression replace(Expression expression, Map<Expression, Expression> replacements) {
        Expression replacement = replacements.get(expression);
        return replacement != null
                ? replacement
                : Expressions.mapOperands(expression, operand -> replace(operand, replacements));
    }

    private Body project(List<Expression> expressions) {
        return new Body(
                rows,
                conditions,
                expressions.stream()
                        .map(expression -> Conditions.inline(expression, outputs))
                        .toList());
    }

    /// A conjunct that needs no outer value stays with the rows, unless an earlier one may be guarding it.
    private Body filter(Expression condition) {
        List<Expression> own = new ArrayList<>();
        List<Expression> lifted = new ArrayList<>(conditions);
        for (Expression conjunct : Conditions.normalize(Conditions.inline(condition, outputs))) {
            boolean stays = !isOneRow()
                    && !OuterRefs.in(conjunct)
                    && (lifted.isEmpty() ? Functions.isDeterministic(conjunct) : Conditions.isHarmless(conjunct));
            (stays ? own : lifted).add(conjunct);
        }
        return new Body(Nodes.filter(rows, own), lifted, outputs);
    }
}
