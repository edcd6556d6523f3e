package dev.mart.server.planner.subquery;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.Subquery;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Series;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// The input of a step that has subqueries, as their plans are joined to it one by one. Each join keeps the columns
/// that are already there in their places.
final class OuterRows {
    private final Context context;
    private final PlanNode original;
    private PlanNode rows;

    /// A body made ready to be joined: `right` has no outer reference, and the expressions read both sides.
    ///
    /// @param tagMatch pairs an outer row with the rows that were computed for it
    private record Partner(
            PlanNode right, List<Expression> tagMatch, List<Expression> conditions, List<Expression> outputs) {
        List<Expression> matchAnd(List<Expression> more) {
            return Nodes.concat(Nodes.concat(tagMatch, conditions), more);
        }
    }

    OuterRows(Context context, PlanNode input) {
        this.context = context;
        original = context.share(input);
        rows = original;
    }

    PlanNode rows() {
        return rows;
    }

    void filter(Expression condition) {
        rows = Nodes.filter(rows, Expressions.conjuncts(condition));
    }

    /// Keeps the rows for which an EXISTS or ANY is true, or if `negated` those for which it is false.
    void filter(Subquery subquery, boolean negated) {
        Body body = existenceBody(subquery);
        if (body.isOneRow()) {
            Expression value = exists(subquery, false);
            filter(negated ? new Not(value) : value);
            return;
        }
        List<Expression> operands = settle(subquery.operands());
        Partner partner = prepare(body, subquery.arguments());
        Optional<Expression> unknown = negated ? unknownTest(subquery, operands, partner) : Optional.empty();
        join(negated ? Join.Kind.ANTI : Join.Kind.SEMI, partner, partner.matchAnd(tests(subquery, operands, partner)));
        unknown.ifPresent(test -> join(Join.Kind.ANTI, partner, partner.matchAnd(List.of(test))));
    }

    /// The value of an EXISTS or ANY. If `onlyTruth`, it may be false where it should be NULL.
    Expression exists(Subquery subquery, boolean onlyTruth) {
        Body body = existenceBody(subquery);
        List<Expression> operands = settle(subquery.operands());
        Partner partner = prepare(body, subquery.arguments());
        if (body.isOneRow()) {
            joinOneRow(partner);
            return Conditions.when(
                    partner.conditions(), Expressions.allOf(tests(subquery, operands, partner)), Conditions.FALSE);
        }
        Optional<Expression> unknown = onlyTruth ? Optional.empty() : unknownTest(subquery, operands, partner);
        int width = Nodes.width(rows);
        Expression matched = mark(partner, partner.matchAnd(tests(subquery, operands, partner)));
        if (unknown.isEmpty()) {
            return matched;
        }
        // The first mark is now between the two sides.
        Expression undecided = mark(
                partner,
                partner.matchAnd(List.of(unknown.get())).stream()
                        .map(test -> Conditions.renumber(test, column -> column < width ? column : column + 1))
                        .toList());
        return new Or(List.of(matched, new And(List.of(undecided, Conditions.nullOf(SqlType.BOOLEAN)))));
    }

    /// The value of a scalar subquery. It is only read, and may only fail, for rows that meet all `guards`.
    Expression scalar(Subquery subquery, List<Expression> guards) {
        Body body = Body.of(subquery.plan(), false);
        boolean computedOnce = guards.isEmpty() && !OuterRefs.in(subquery.plan());
        if (computedOnce && !body.rows().equals(Nodes.ONE_ROW)) {
            Partner partner = prepare(Body.whole(subquery.plan()), List.of());
            join(
                    body.isOneRow() && body.conditions().isEmpty() ? Join.Kind.INNER : Join.Kind.SINGLE,
                    partner,
                    List.of());
            return partner.outputs().getFirst();
        }
        return joinPadded(Join.Kind.SINGLE, body, subquery.arguments(), guards).getFirst();
    }

    /// Joins the right side of a lateral join, and returns its columns.
    List<Expression> lateral(Join.Kind kind, PlanNode right, List<Expression> arguments) {
        Body body = Body.of(right, false);
        if (kind == Join.Kind.LEFT) {
            return joinPadded(kind, body, arguments, List.of());
        }
        if (body.rows() instanceof Series series && series.input().equals(Nodes.ONE_ROW)) {
            List<Expression> values = settle(arguments);
            int width = Nodes.width(rows);
            rows = Plans.map(series, _ -> rows, expression -> resolve(expression, 0, values));
            body.conditions().forEach(condition -> filter(resolve(condition, width, values)));
            return body.outputs().stream()
                    .map(output -> resolve(output, width, values))
                    .toList();
        }
        Partner partner = prepare(body, arguments);
        if (body.isOneRow()) {
            joinOneRow(partner);
            partner.conditions().forEach(this::filter);
        } else {
            join(Join.Kind.INNER, partner, partner.matchAnd(List.of()));
        }
        return partner.outputs();
    }

    /// Joins so that every outer row stays, and returns the body's outputs, which are NULL where it has no row.
    private List<Expression> joinPadded(
            Join.Kind kind, Body body, List<Expression> arguments, List<Expression> guards) {
        if (body.isOneRow()) {
            Partner partner = prepare(body, arguments);
            joinOneRow(partner);
            return partner.outputs().stream()
                    .map(output -> Conditions.when(partner.conditions(), output, Conditions.nullOf(output.type())))
                    .toList();
        }
        List<Expression> values = settle(arguments);
        int width = Nodes.width(rows);
        Partner partner = prepare(body, values);
        PlanNode marked = Nodes.append(partner.right(), List.of(Expression.TRUE));
        Join join = Nodes.join(kind, rows, marked, Nodes.concat(guards, partner.matchAnd(List.of())));
        rows = context.guarantees().matchesOnce(join)
                ? Nodes.join(Join.Kind.LEFT, rows, marked, List.of(join.condition()))
                : join;
        List<Expression> found = List.of(Nodes.columnsOf(rows).getLast());
        return partner.outputs().stream()
                .map(output -> output instanceof ColumnRef column && column.index() >= width
                        ? output
                        : Conditions.when(found, output, Conditions.nullOf(output.type())))
                .toList();
    }

    private void joinOneRow(Partner partner) {
        if (!partner.right().equals(Nodes.ONE_ROW)) {
            join(partner.tagMatch().isEmpty() ? Join.Kind.INNER : Join.Kind.LEFT, partner, partner.tagMatch());
        }
    }

    private Expression mark(Partner partner, List<Expression> conditions) {
        join(Join.Kind.MARK, partner, conditions);
        return Nodes.columnsOf(rows).getLast();
    }

    private void join(Join.Kind kind, Partner partner, List<Expression> conditions) {
        Join join = Nodes.join(kind, rows, partner.right(), conditions);
        rows = kind == Join.Kind.SINGLE && context.guarantees().matchesOnce(join)
                ? Nodes.join(Join.Kind.LEFT, rows, partner.right(), conditions)
                : join;
    }

    private Partner prepare(Body body, List<Expression> unsettled) {
        List<Expression> arguments = settle(unsettled);
        int width = Nodes.width(rows);
        if (!OuterRefs.in(body.rows())) {
            return partner(body, List.of(), arguments);
        }
        // The earlier subqueries need not be run again to find the values that this one is run for.
        boolean readsOriginal = arguments.stream()
                .allMatch(argument -> Expressions.columnsOf(argument).length() <= Nodes.width(original));
        rows = readsOriginal ? rows : context.share(rows);
        Unnester unnester = new Unnester(body.rows(), readsOriginal ? original : rows, arguments, context);
        PlanNode right = body.isOneRow() ? unnester.groups((Aggregate) body.rows()) : unnester.unnest(body.rows());
        List<Expression> tagMatch = new ArrayList<>();
        for (Expression tag : unnester.tagOf(right)) {
            ComparisonOperator same = context.guarantees().isNotNull(right, tag)
                    ? ComparisonOperator.EQUAL
                    : ComparisonOperator.NOT_DISTINCT;
            tagMatch.add(new Comparison(same, unnester.tagValues().get(tagMatch.size()), Conditions.shift(tag, width)));
        }
        return partner(body.over(right), tagMatch, arguments);
    }

    private Partner partner(Body body, List<Expression> tagMatch, List<Expression> arguments) {
        int width = Nodes.width(rows);
        UnaryOperator<List<Expression>> resolved = inner -> inner.stream()
                .map(expression -> resolve(expression, width, arguments))
                .toList();
        return new Partner(
                context.share(body.rows()),
                tagMatch,
                resolved.apply(body.conditions()),
                resolved.apply(body.outputs()));
    }

    private static Expression resolve(Expression inner, int outerWidth, List<Expression> arguments) {
        return OuterRefs.replace(Conditions.shift(inner, outerWidth), reference -> arguments.get(reference.index()));
    }

    /// Computes volatile values once for each outer row, so that they can be used more than once.
    private List<Expression> settle(List<Expression> values) {
        List<Expression> settled = new ArrayList<>();
        for (Expression value : values) {
            if (Functions.isDeterministic(value)) {
                settled.add(value);
            } else {
                rows = Nodes.append(rows, List.of(value));
                settled.add(Nodes.columnsOf(rows).getLast());
            }
        }
        return settled;
    }

    private static Body existenceBody(Subquery subquery) {
        return subquery.kind() == Subquery.Kind.EXISTS
                ? Body.ofExists(subquery.plan())
                : Body.of(subquery.plan(), true);
    }

    private static List<Expression> tests(Subquery subquery, List<Expression> operands, Partner partner) {
        return IntStream.range(0, operands.size())
                .<Expression>mapToObj(i -> new Comparison(
                        subquery.operator(), operands.get(i), partner.outputs().get(i)))
                .toList();
    }

    /// A condition that holds where the test of an ANY is NULL, unless it never is.
    private Optional<Expression> unknownTest(Subquery subquery, List<Expression> operands, Partner partner) {
        PlanNode pairs = Nodes.join(Join.Kind.INNER, rows, partner.right(), List.of());
        List<Expression> mayBeNull = Nodes.concat(operands, partner.outputs().subList(0, operands.size())).stream()
                .filter(value -> !context.guarantees().isNotNull(pairs, value))
                .<Expression>map(IsNull::new)
                .toList();
        if (mayBeNull.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                operands.size() == 1
                        ? Conditions.anyOf(mayBeNull)
                        : new IsNull(Expressions.allOf(tests(subquery, operands, partner))));
    }
}
