package dev.mart.server.planner.subquery;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.OuterRef;
import dev.mart.common.plan.Expression.Subquery;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Replaces every subquery and lateral join of a plan with plain joins, the innermost first.
public final class SubqueryRemover {
    private final Context context;
    private final Map<Integer, PlanNode> sharedDone = new HashMap<>();

    public SubqueryRemover(Guarantees guarantees, Estimator estimator) {
        context = new Context(guarantees, estimator);
    }

    /// Whether one of the node's own expressions has a subquery.
    public static boolean hasSubquery(PlanNode node) {
        return Plans.expressions(node).stream().anyMatch(SubqueryRemover::hasSubquery);
    }

    private static boolean hasSubquery(Expression expression) {
        return Expressions.anyMatch(expression, Subquery.class::isInstance);
    }

    /// An equivalent plan with the same columns. References to a query around `plan` stay as they are.
    public PlanNode remove(PlanNode plan) {
        if (plan instanceof Lateral lateral) {
            return lateral(lateral);
        }
        if (plan instanceof Shared shared) {
            return shared(shared);
        }
        if (!hasSubquery(plan)) {
            return Plans.mapInputs(plan, this::remove);
        }
        return switch (plan) {
            case Filter filter -> filter(remove(filter.input()), Conditions.normalize(filter.condition()));
            case Project project -> {
                OuterRows outer = new OuterRows(context, remove(project.input()));
                List<Expression> outputs = project.expressions().stream()
                        .map(output -> value(output, outer, List.of(), false))
                        .toList();
                yield Nodes.project(outer.rows(), outputs);
            }
            case Series series -> {
                OuterRows outer = new OuterRows(context, remove(series.input()));
                PlanNode bounded = Plans.mapExpressions(series, bound -> value(bound, outer, List.of(), false));
                yield Nodes.select(
                        Nodes.withInputs(bounded, List.of(outer.rows())),
                        Nodes.concat(Nodes.range(0, Nodes.width(series.input())), List.of(Nodes.width(outer.rows()))));
            }
            case Values values -> remove(Nodes.asProjections(values));
            case Join join -> remove(withoutSubqueryInCondition(join));
            case Limit limit -> {
                Ordered input = Ordered.of(limit.input());
                PlanNode kept =
                        remove(RowNumbers.keep(input.rows(), List.of(), input.keys(), limit.offset(), limit.count()));
                yield Nodes.select(
                        input.keys().isEmpty() ? kept : new Sort(kept, input.keys()),
                        Nodes.range(0, Nodes.width(limit)));
            }
            case Window _ -> throw SqlError.unsupported("a subquery in a window frame");
            case Scan _, Listing _, Aggregate _, Sort _, Union _, Expand _, Exchange _, Lateral _, Shared _, Reread _ ->
                throw new IllegalArgumentException("has no expressions");
        };
    }

    /// The uses of a correlated plan may number the same outer values differently, so each is done by itself.
    private PlanNode shared(Shared shared) {
        PlanNode done = sharedDone.get(shared.id());
        if (done == null) {
            done = new Shared(shared.id(), remove(shared.input()));
            if (!OuterRefs.in(done)) {
                sharedDone.put(shared.id(), done);
            }
        }
        return done;
    }

    /// Plain conjuncts come first, so that the subqueries are run for fewer rows. Then come the semi-joins, and only
    /// then conjuncts that read an outer query, which is easiest to decorrelate with those at the top.
    private PlanNode filter(PlanNode input, List<Expression> conjuncts) {
        List<Expression> later = new ArrayList<>();
        List<Expression> first = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            boolean plain = !hasSubquery(conjunct)
                    && !OuterRefs.in(conjunct)
                    && (later.isEmpty() || Conditions.isHarmless(conjunct));
            (plain ? first : later).add(conjunct);
        }
        OuterRows outer = new OuterRows(context, Nodes.filter(input, first));
        List<Expression> last = new ArrayList<>();
        for (Expression conjunct : later) {
            Expression tested = conjunct instanceof Not(var operand) ? operand : conjunct;
            if (tested instanceof Subquery subquery && subquery.kind() != Subquery.Kind.SCALAR) {
                outer.filter(prepared(subquery, outer, last), conjunct instanceof Not);
            } else {
                last.add(value(conjunct, outer, last, true));
            }
        }
        last.forEach(outer::filter);
        return Nodes.select(outer.rows(), Nodes.range(0, Nodes.width(input)));
    }

    /// `expression` with its subqueries replaced by columns that it joins to `outer`. It is only computed for rows
    /// that meet all `guards`. If `onlyTruth`, it makes no difference whether it is false or NULL.
    private Expression value(Expression expression, OuterRows outer, List<Expression> guards, boolean onlyTruth) {
        if (!hasSubquery(expression)) {
            return expression;
        }
        if (expression instanceof Subquery subquery) {
            Subquery prepared = prepared(subquery, outer, guards);
            return subquery.kind() == Subquery.Kind.SCALAR
                    ? outer.scalar(
                            prepared,
                            guards.stream().filter(Functions::isDeterministic).toList())
                    : outer.exists(prepared, onlyTruth);
        }
        List<Expression> reached = new ArrayList<>(guards);
        if (expression instanceof Case(var whens, var otherwise, var type)) {
            List<When> branches = new ArrayList<>();
            for (When when : whens) {
                Expression condition = value(when.condition(), outer, reached, true);
                branches.add(new When(
                        condition, value(when.result(), outer, Nodes.concat(reached, List.of(condition)), false)));
                reached.add(isNotTrue(condition));
            }
            return new Case(branches, value(otherwise, outer, reached, false), type);
        }
        return Expressions.mapOperands(expression, operand -> {
            Expression value = value(
                    operand, outer, reached, onlyTruth && (expression instanceof And || expression instanceof Or));
            if (expression instanceof And) {
                reached.add(Conditions.orElse(value, Expression.TRUE));
            } else if (expression instanceof Or) {
                reached.add(isNotTrue(value));
            } else if (expression instanceof Coalesce) {
                reached.add(new IsNull(value));
            }
            return value;
        });
    }

    private static Expression isNotTrue(Expression condition) {
        return new Not(Conditions.orElse(condition, Conditions.FALSE));
    }

    /// The subquery with no other left in its operands or its plan.
    private Subquery prepared(Subquery subquery, OuterRows outer, List<Expression> guards) {
        UnaryOperator<List<Expression>> values = operands -> operands.stream()
                .map(operand -> value(operand, outer, guards, false))
                .toList();
        return new Subquery(
                subquery.kind(),
                remove(subquery.plan()),
                values.apply(subquery.arguments()),
                values.apply(subquery.operands()),
                subquery.operator(),
                subquery.type());
    }

    private PlanNode lateral(Lateral lateral) {
        int leftWidth = Nodes.width(lateral.left());
        // The condition goes inside, where it reads the left row as one more set of outer values.
        List<Expression> arguments = new ArrayList<>(lateral.arguments());
        Expression condition = Expressions.mapColumns(
                OuterRefs.replace(lateral.condition(), reference -> argument(reference, arguments)),
                column -> column.index() < leftWidth
                        ? argument(column, arguments)
                        : Conditions.shift(column, -leftWidth));
        PlanNode right = remove(Nodes.filter(lateral.right(), Expressions.conjuncts(condition)));
        OuterRows outer = new OuterRows(context, remove(lateral.left()));
        List<Expression> outputs = outer.lateral(
                lateral.kind(),
                right,
                arguments.stream()
                        .map(argument -> value(argument, outer, List.of(), false))
                        .toList());
        return Nodes.project(outer.rows(), Nodes.concat(Nodes.columnsOf(lateral.left()), outputs));
    }

    private static Expression argument(Expression value, List<Expression> arguments) {
        if (!arguments.contains(value)) {
            arguments.add(value);
        }
        return new OuterRef(arguments.indexOf(value), value.type());
    }

    /// The subqueries of an outer join's condition become columns of the side that they read. If one reads both
    /// sides, the join becomes lateral.
    private PlanNode withoutSubqueryInCondition(Join join) {
        if (join.kind() == Join.Kind.INNER) {
            return new Filter(Nodes.join(Join.Kind.INNER, join.left(), join.right(), List.of()), join.condition());
        }
        int leftWidth = Nodes.width(join.left());
        List<Expression> subqueries =
                outermostSubqueries(join.condition()).distinct().toList();
        List<Expression> ofLeft = subqueries.stream()
                .filter(subquery -> JoinCondition.readsLeftOnly(subquery, leftWidth))
                .toList();
        List<Expression> ofRight = subqueries.stream()
                .filter(subquery -> Expressions.columnsOf(subquery).previousSetBit(leftWidth - 1) < 0)
                .toList();
        if (ofLeft.size() + ofRight.size() < subqueries.size()) {
            return asLateral(join);
        }
        PlanNode left = Nodes.append(join.left(), ofLeft);
        PlanNode right = Nodes.append(
                join.right(),
                ofRight.stream()
                        .map(subquery -> Conditions.shift(subquery, -leftWidth))
                        .toList());
        List<Expression> columns = Nodes.columnsOf(List.of(join.left(), join.right()));
        List<Expression> layout = Stream.of(
                        columns.subList(0, leftWidth), ofLeft, columns.subList(leftWidth, columns.size()), ofRight)
                .flatMap(List::stream)
                .toList();
        Join plain = Nodes.join(join.kind(), left, right, List.of(referTo(layout, join.condition())));
        return Nodes.select(
                plain, Nodes.columnsOf(join).stream().map(layout::indexOf).toList());
    }

    private PlanNode asLateral(Join join) {
        if (join.kind() == Join.Kind.RIGHT) {
            return Nodes.asLeftJoin(join);
        }
        if (join.kind() == Join.Kind.FULL) {
            return asLeftAndRightJoins(join);
        }
        List<Expression> arguments = new ArrayList<>();
        PlanNode right = OuterRefs.replace(remove(join.right()), reference -> argument(reference, arguments));
        return new Lateral(Join.Kind.LEFT, join.left(), right, arguments, join.condition());
    }

    /// A FULL join is a LEFT join and the rows of a RIGHT join that have no left row.
    private PlanNode asLeftAndRightJoins(Join full) {
        PlanNode left = context.share(full.left());
        PlanNode right = context.share(full.right());
        PlanNode marked = Nodes.project(left, Nodes.concat(List.of(Expression.TRUE), Nodes.columnsOf(left)));
        PlanNode allRight = Nodes.join(Join.Kind.RIGHT, marked, right, List.of(Conditions.shift(full.condition(), 1)));
        PlanNode unmatched = Nodes.filter(
                allRight, List.of(new IsNull(Nodes.columnsOf(marked).getFirst())));
        return Nodes.union(List.of(
                Nodes.join(Join.Kind.LEFT, left, right, List.of(full.condition())),
                Nodes.select(unmatched, Nodes.range(1, 1 + Nodes.width(full)))));
    }

    private static Stream<Expression> outermostSubqueries(Expression expression) {
        return expression instanceof Subquery
                ? Stream.of(expression)
                : Expressions.operands(expression).stream().flatMap(SubqueryRemover::outermostSubqueries);
    }

    /// Replaces the columns and subqueries in `expression` by references to their places in `layout`.
    private static Expression referTo(List<Expression> layout, Expression expression) {
        return expression instanceof Subquery || expression instanceof ColumnRef
                ? new ColumnRef(layout.indexOf(expression), expression.type())
                : Expressions.mapOperands(expression, operand -> referTo(layout, operand));
    }
}
