package dev.mart.engine.expression;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.Optional;

/// A compiled expression. Any number of threads may use it at once.
public interface Evaluator {
    /// Compiles an expression that [ConstantFolder] has freed of parameters.
    static Evaluator of(Expression folded) {
        return Optional.<Evaluator>empty().orElseThrow(() -> SqlError.unsupported("evaluating " + folded));
    }

    Vector evaluate(Batch batch);

    /// The rows, in order, for which a BOOLEAN expression is true.
    int[] trueRows(Batch batch);
}
