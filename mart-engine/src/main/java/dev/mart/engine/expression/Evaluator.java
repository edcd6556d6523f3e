package dev.mart.engine.expression;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.util.List;

/// A compiled expression. Any number of threads may use it at once.
public final class Evaluator {
    private final Node root;
    private final Layout layout;

    private Evaluator(Node root, Layout layout) {
        this.root = root;
        this.layout = layout;
    }

    /// Compiles an expression that [ConstantFolder] has freed of parameters.
    public static Evaluator of(Expression folded) {
        return new Evaluator(
                Compiler.WITH_DICTIONARIES.compile(folded), folded.type().layout());
    }

    public Vector evaluate(Batch batch) {
        return batch.size() == 0 ? FlatVector.of(layout, List.of()) : root.evaluate(Selection.all(batch));
    }

    /// The rows, in order, for which a BOOLEAN expression is true.
    public int[] trueRows(Batch batch) {
        return batch.size() == 0 ? new int[0] : root.where(Selection.all(batch), true);
    }
}
