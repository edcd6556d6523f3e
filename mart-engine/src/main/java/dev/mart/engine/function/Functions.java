package dev.mart.engine.function;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Every function and operator: what the binder resolves calls against and the evaluator runs.
public final class Functions {
    private Functions() {}

    /// The overload that PostgreSQL would choose, where a `null` argument is an untyped literal or parameter. Operators
    /// go by PostgreSQL's names, such as `+`, `||`, `~~` (LIKE) and `~~*` (ILIKE).
    public static Optional<Signature> resolve(String name, List<@Nullable SqlType> arguments) {
        return Optional.empty();
    }

    /// Whether `expression` always gives the same answer for the same row.
    public static boolean isDeterministic(Expression expression) {
        return true;
    }

    public static Expression call(Signature signature, List<Expression> arguments, ZoneId zone) {
        return new Expression.Call(signature.name(), arguments, signature.result());
    }

    public static boolean isStrict(Expression.Call call) {
        return false;
    }

    public static boolean exists(String name) {
        return false;
    }

    public static boolean canFail(Expression expression) {
        return true;
    }
}
