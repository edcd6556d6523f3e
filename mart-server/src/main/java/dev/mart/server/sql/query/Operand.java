package dev.mart.server.sql.query;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A bound term. An `untyped` one is a string, a NULL or a parameter that will take its type from its use; until
/// then its expression is text.
public record Operand(Expression expression, boolean untyped, int position) {
    static Operand of(Expression expression, int position) {
        return new Operand(expression, false, position);
    }

    /// Null while it is untyped.
    @Nullable
    SqlType type() {
        return untyped ? null : expression.type();
    }

    /// The type as messages name it.
    String typeName() {
        return untyped ? "unknown" : expression.type().kind().sqlName();
    }

    static List<@Nullable SqlType> types(List<Operand> operands) {
        List<@Nullable SqlType> types = new ArrayList<>(operands.size());
        operands.forEach(operand -> types.add(operand.type()));
        return types;
    }
}
