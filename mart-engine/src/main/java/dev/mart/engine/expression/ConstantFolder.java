package dev.mart.engine.expression;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.Parameter;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.ArrayFunctions;
import dev.mart.engine.function.Functions;
import dev.mart.engine.value.ArrayValue;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Computes what can be computed before any row is read.
public final class ConstantFolder {
    private static final Selection ONE_ROW = Selection.all(new Batch(List.of(), 1));

    private final List<Value> parameters;

    private ConstantFolder(List<Value> parameters) {
        this.parameters = parameters;
    }

    /// Puts in the parameters that are given, and folds. An error in a branch that may not be reached is left for run
    /// time.
    public static Expression fold(Expression expression, List<Value> parameters) {
        return new ConstantFolder(parameters).fold(expression, true);
    }

    /// An expression is `certain` if every row that reaches the whole reaches it.
    private Expression fold(Expression expression, boolean certain) {
        return switch (expression) {
            case Parameter(int index, SqlType type)
            when index < parameters.size() -> new Constant(parameters.get(index), type);
            case ColumnRef _, Constant _, Parameter _, Expression.OuterRef _ -> expression;
            case And and -> foldConnective(and.operands(), Value.FALSE, And::new, certain);
            case Or or -> foldConnective(or.operands(), Value.TRUE, Or::new, certain);
            case Case choice -> foldCase(choice, certain);
            case Coalesce coalesce -> foldCoalesce(coalesce, certain);
            case Expression.Subquery _ -> Expressions.mapOperands(expression, operand -> fold(operand, false));
            case Call _, Cast _, Comparison _, In _, Not _, IsNull _ ->
                compute(Expressions.mapOperands(expression, operand -> fold(operand, certain)), certain);
        };
    }

    private static Expression compute(Expression expression, boolean certain) {
        List<Expression> operands = Expressions.operands(expression);
        if (expression instanceof Call call
                && call.function().equals(ArrayFunctions.EQUALS_ANY)
                && operands.getLast() instanceof Constant(Value.Text(String held), SqlType _)) {
            return inList(operands.getFirst(), held, certain);
        }
        if (operands.stream().anyMatch(operand -> is(operand, Value.NULL)) && isStrict(expression)) {
            return new Constant(Value.NULL, expression.type());
        }
        if (!operands.stream().allMatch(Constant.class::isInstance)
                || (expression instanceof Call call && Functions.isVolatile(call))) {
            return CastRemoval.apply(expression);
        }
        try {
            return new Constant(
                    Compiler.PLAIN.compile(expression).evaluate(ONE_ROW).valueAt(0), expression.type());
        } catch (SqlError error) {
            if (certain) {
                throw error;
            }
            return expression;
        }
    }

    /// `= ANY` of a known array is IN, which scans can skip segments by.
    private static Expression inList(Expression operand, String heldArray, boolean certain) {
        List<Expression> candidates = ArrayValue.decode(operand.type().kind(), heldArray).elements().stream()
                .<Expression>map(value -> new Constant(value, operand.type()))
                .toList();
        return candidates.isEmpty()
                ? new Constant(Value.FALSE, SqlType.BOOLEAN)
                : compute(new In(operand, candidates), certain);
    }

    private static boolean isStrict(Expression expression) {
        return (expression instanceof Call call && Functions.isStrict(call))
                || (expression instanceof Comparison comparison
                        && comparison.operator() != ComparisonOperator.NOT_DISTINCT);
    }

    private Expression foldConnective(
            List<Expression> operands,
            Value deciding,
            Function<List<Expression>, Expression> connect,
            boolean certain) {
        Value neutral = deciding.equals(Value.TRUE) ? Value.FALSE : Value.TRUE;
        List<Expression> kept = new ArrayList<>();
        for (Expression operand : operands) {
            Expression folded = fold(operand, certain && kept.isEmpty());
            if (is(folded, deciding)) {
                return folded;
            }
            if (!is(folded, neutral) && !(is(folded, Value.NULL) && kept.contains(folded))) {
                kept.add(folded);
            }
        }
        return kept.size() > 1
                ? connect.apply(kept)
                : kept.isEmpty() ? new Constant(neutral, SqlType.BOOLEAN) : kept.getFirst();
    }

    private Expression foldCase(Case choice, boolean certain) {
        List<When> kept = new ArrayList<>();
        Expression otherwise = choice.otherwise();
        for (When when : choice.whens()) {
            Expression condition = fold(when.condition(), certain && kept.isEmpty());
            if (is(condition, Value.TRUE)) {
                otherwise = when.result();
                break;
            }
            if (!(condition instanceof Constant)) {
                kept.add(new When(condition, fold(when.result(), false)));
            }
        }
        Expression last = fold(otherwise, certain && kept.isEmpty());
        return kept.isEmpty() ? typed(last, choice.type()) : new Case(kept, last, choice.type());
    }

    private Expression foldCoalesce(Coalesce coalesce, boolean certain) {
        List<Expression> kept = new ArrayList<>();
        for (Expression operand : coalesce.operands()) {
            Expression folded = fold(operand, certain && kept.isEmpty());
            if (!is(folded, Value.NULL)) {
                kept.add(folded);
                if (folded instanceof Constant) {
                    break;
                }
            }
        }
        if (kept.isEmpty()) {
            return new Constant(Value.NULL, coalesce.type());
        }
        return kept.size() == 1 ? typed(kept.getFirst(), coalesce.type()) : new Coalesce(kept, coalesce.type());
    }

    /// A branch may have a length or precision that the whole lacks.
    private static Expression typed(Expression branch, SqlType type) {
        if (branch instanceof Constant constant) {
            return new Constant(constant.value(), type);
        }
        return branch.type().equals(type) ? branch : new Cast(branch, type, false);
    }

    private static boolean is(Expression expression, Value value) {
        return expression instanceof Constant constant && constant.value().equals(value);
    }
}
