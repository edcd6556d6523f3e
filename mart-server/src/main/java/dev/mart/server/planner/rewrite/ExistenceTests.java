package dev.mart.server.planner.rewrite;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimate;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Shrinks the right side of a semi, anti or mark join. Such a join only asks whether a match exists, so it needs one
/// row of each kind that its condition can tell apart.
public final class ExistenceTests {
    /// With keys to join on, dropping duplicates pays only if there are this many rows to each that is left.
    private static final double MANY_DUPLICATES = 10;

    private final Estimator estimator;

    public ExistenceTests(Estimator estimator) {
        this.estimator = estimator;
    }

    public PlanNode shrink(PlanNode original) {
        PlanNode node = Plans.mapInputs(original, this::shrink);
        boolean shrinks = node instanceof Join join
                && (join.kind() == Join.Kind.SEMI || join.kind() == Join.Kind.ANTI || join.kind() == Join.Kind.MARK)
                && Nodes.isDeterministic(join)
                && (JoinCondition.of(join).keys().isEmpty() || repeatsItself(join));
        return shrinks ? shrinkRight((Join) node) : node;
    }

    /// A dimension on either side needs no help, as the facts can stream past it; but a mark join has no mirror
    /// image.
    private boolean repeatsItself(Join join) {
        Estimate right = estimator.of(join.right());
        return Nodes.readsFacts(join.right())
                && (join.kind() == Join.Kind.MARK || Nodes.readsFacts(join.left()))
                && right.groups(Nodes.range(0, right.columns().size())) * MANY_DUPLICATES < right.rows();
    }

    private static PlanNode shrinkRight(Join join) {
        int leftWidth = Nodes.width(join.left());
        List<Expression> read = new ArrayList<>();
        Expression condition = extract(join.condition(), leftWidth, read);
        PlanNode values = Nodes.project(join.right(), read);
        AggregateCall.Kind extreme = extremeFor(condition, leftWidth);
        PlanNode right;
        if (read.isEmpty()) {
            right = new Limit(values, Conditions.nullOf(SqlType.BIGINT), Conditions.bigint(1), false);
        } else if (extreme != null) {
            right = new Aggregate(
                    values,
                    List.of(),
                    List.of(new AggregateCall(
                            extreme, List.of(0), false, values.columns().getFirst())));
        } else if (values.types().stream().allMatch(Conditions::equalMeansSame)) {
            right = Nodes.distinct(values);
        } else {
            return join;
        }
        return Nodes.join(join.kind(), join.left(), right, List.of(condition));
    }

    /// Moves the largest parts of `expression` that read only the right side to `read`, and refers to them there.
    private static Expression extract(Expression expression, int leftWidth, List<Expression> read) {
        if (!JoinCondition.readsRightOnly(expression, leftWidth) || Functions.canFail(expression)) {
            return Expressions.mapOperands(expression, operand -> extract(operand, leftWidth, read));
        }
        Expression own = Conditions.shift(expression, -leftWidth);
        if (!read.contains(own)) {
            read.add(own);
        }
        return new ColumnRef(leftWidth + read.indexOf(own), own.type());
    }

    /// A value is below some right value exactly if it is below the greatest.
    private static AggregateCall.@Nullable Kind extremeFor(Expression condition, int leftWidth) {
        if (!(JoinCondition.acrossSides(condition, leftWidth).orElse(null)
                instanceof Comparison(var operator, var _, ColumnRef _))) {
            return null;
        }
        return switch (operator) {
            case LESS, LESS_OR_EQUAL -> AggregateCall.Kind.MAX;
            case GREATER, GREATER_OR_EQUAL -> AggregateCall.Kind.MIN;
            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> null;
        };
    }
}
