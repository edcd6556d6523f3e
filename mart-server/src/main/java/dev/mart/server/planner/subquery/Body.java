package dev.mart.server.planner.subquery;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.List;

/// A subquery's plan with the filters and projections at its top taken off, so that they can become the condition of
/// a join and the expressions above it. For most subqueries, that leaves no outer reference in `rows`.
///
/// @param conditions which of `rows` count
/// @param outputs the subquery's columns, over those of `rows`
record Body(PlanNode rows, List<Expression> conditions, List<Expression> outputs) {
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
            return of(project.input(), onlyExistence).project(project.expressions());
        }
        if (plan instanceof Filter filter && OuterRefs.in(filter)) {
            return of(filter.input(), onlyExistence).filter(filter.condition());
        }
        if (onlyExistence
                && plan instanceof Aggregate(var input, var keys, var calls)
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
                        && (offset.value().equals(Value.NULL) || offset.value().equals(Value.of(0)))
                ? ofExists(input)
                : of(plan, true);
    }

    /// Whether `rows` is exactly one row, whatever the outer row is.
    boolean isOneRow() {
        return rows.equals(Nodes.ONE_ROW)
                || (rows instanceof Aggregate aggregate && aggregate.keys().isEmpty());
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
