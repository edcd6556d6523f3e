package dev.mart.engine.join;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Join;
import dev.mart.common.type.SqlType;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.expression.Projection;
import dev.mart.engine.vector.Batch;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A join with its expressions compiled.
public final class JoinSpec {
    private final Join join;
    private final List<SqlType> leftTypes;
    private final List<SqlType> rightTypes;
    private final UnaryOperator<Batch> leftKeys;
    private final UnaryOperator<Batch> rightKeys;
    private final @Nullable NarrowedEvaluator condition;

    /// `fold` frees an expression of its parameters.
    public JoinSpec(Join join, UnaryOperator<Expression> fold) {
        this.join = join;
        leftTypes = join.left().types();
        rightTypes = join.right().types();
        leftKeys =
                Projection.of(join.keys().stream().map(Join.Key::left).map(fold).toList());
        rightKeys = Projection.of(
                join.keys().stream().map(Join.Key::right).map(fold).toList());
        Expression folded = fold.apply(join.condition());
        condition = folded.equals(Expression.TRUE) ? null : NarrowedEvaluator.of(folded);
    }

    Join.Kind kind() {
        return join.kind();
    }

    List<Join.Key> keys() {
        return join.keys();
    }

    List<Boolean> nullSafe() {
        return join.keys().stream().map(Join.Key::nullSafe).toList();
    }

    List<SqlType> leftTypes() {
        return leftTypes;
    }

    List<SqlType> rightTypes() {
        return rightTypes;
    }

    Batch leftKeys(Batch left) {
        return leftKeys.apply(left);
    }

    Batch rightKeys(Batch right) {
        return rightKeys.apply(right);
    }

    /// What must hold beyond the keys, over the left columns and then the right ones.
    @Nullable
    NarrowedEvaluator condition() {
        return condition;
    }

    /// Whether each match is a row of the result.
    boolean returnsPairs() {
        return switch (kind()) {
            case INNER, LEFT, RIGHT, FULL, SINGLE -> true;
            case SEMI, ANTI, RIGHT_SEMI, RIGHT_ANTI, MARK -> false;
        };
    }
}
