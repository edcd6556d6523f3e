package dev.mart.engine.expression;

import dev.mart.common.plan.Expression;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Computes a column from each of several expressions. Any thread may use it.
public record Projection(List<Evaluator> evaluators) implements UnaryOperator<Batch> {
    public static Projection of(List<Expression> folded) {
        return new Projection(folded.stream().map(Evaluator::of).toList());
    }

    @Override
    public Batch apply(Batch batch) {
        List<Vector> columns = new ArrayList<>(evaluators.size());
        for (Evaluator evaluator : evaluators) {
            columns.add(evaluator.evaluate(batch));
        }
        return new Batch(columns, batch.size());
    }
}
