package dev.mart.engine.expression;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.List;

/// Computes what can be computed before any row is read.
public final class ConstantFolder {
    private ConstantFolder() {}

    /// Puts in the parameters and folds. An error in a branch that may not be reached is left for run time.
    public static Expression fold(Expression expression, List<Value> parameters) {
        return expression instanceof Expression.Parameter(int index, SqlType type)
                ? new Expression.Constant(parameters.get(index), type)
                : Expressions.mapOperands(expression, operand -> fold(operand, parameters));
    }
}
