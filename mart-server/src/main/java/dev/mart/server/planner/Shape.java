package dev.mart.server.planner;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.type.Value;
import dev.mart.server.planner.algebra.Conditions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A bound plan whose compared literals have been made parameters, so that statements that differ only in those have
/// equal plans. Equal literals become one parameter, so what was the same condition twice still is.
///
/// @param parameters the statement's own, then the literals
/// @param lasting whether another statement could have it, which none will if it holds the rows of a system table
record Shape(PlanNode plan, List<Value> parameters, boolean lasting) {
    static Shape of(PlanNode bound, List<Value> ownParameters) {
        Lifter lifter = new Lifter(ownParameters);
        PlanNode plan = lifter.lift(bound);
        return new Shape(plan, lifter.values, !lifter.sawListing);
    }

    private static final class Lifter {
        private final List<Value> values;
        private final Map<Constant, Expression> lifted = new HashMap<>();

        private boolean sawListing;

        Lifter(List<Value> ownParameters) {
            values = new ArrayList<>(ownParameters);
        }

        PlanNode lift(PlanNode node) {
            sawListing |= node instanceof Listing;
            // The passes need to know a limit's bounds, which the binder leaves inside casts.
            return Plans.map(
                    node,
                    this::lift,
                    expression ->
                            lift(node instanceof Limit ? Conditions.folded(expression, List.of()) : expression, false));
        }

        /// `compared` says that `expression` is all or part of a constant operand of a comparison.
        private Expression lift(Expression expression, boolean compared) {
            if (expression instanceof Constant constant) {
                return compared && !Conditions.isNull(constant)
                        ? lifted.computeIfAbsent(constant, this::add)
                        : constant;
            }
            boolean compares = expression instanceof Comparison || expression instanceof In;
            // A function's arguments may decide whether it can fail, which a pattern's or a field's value does.
            boolean passesOn = compared && (expression instanceof Cast || isArithmetic(expression));
            Expression mapped = Expressions.mapOperands(
                    expression, operand -> lift(operand, passesOn || (compares && !Conditions.readsColumns(operand))));
            return mapped
                            instanceof
                            Expression.Subquery(var kind, var plan, var arguments, var operands, var operator, var type)
                    ? new Expression.Subquery(kind, lift(plan), arguments, operands, operator, type)
                    : mapped;
        }

        private static boolean isArithmetic(Expression expression) {
            return expression instanceof Expression.Call call
                    && (call.function().equals("+") || call.function().equals("-"));
        }

        private Expression add(Constant constant) {
            values.add(constant.value());
            return new Expression.Parameter(values.size() - 1, constant.type());
        }
    }
}
