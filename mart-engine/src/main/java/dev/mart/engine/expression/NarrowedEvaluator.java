package dev.mart.engine.expression;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import java.util.List;

/// An evaluator for batches of just the `columns` that its expression reads, so that no other need be gathered.
public record NarrowedEvaluator(List<Integer> columns, Evaluator evaluator) {
    public static NarrowedEvaluator of(Expression folded) {
        List<Integer> columns = Expressions.columnsOf(folded).stream().boxed().toList();
        return new NarrowedEvaluator(columns, Evaluator.of(Expressions.narrow(folded, columns)));
    }
}
