package dev.mart.server.sql.query;

import static java.util.Objects.requireNonNull;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Collects what a subquery or the right side of a lateral join reads from the row around it.
final class Closure {
    private final Scope outer;
    private final List<Expression> arguments = new ArrayList<>();
    private boolean open = true;

    Closure(Scope outer) {
        this.outer = outer;
    }

    Scope outer() {
        return outer;
    }

    List<Expression> arguments() {
        return arguments;
    }

    /// Whether the names of the outer row itself can be seen. Those of a join's left side can only under LATERAL.
    boolean isOpen() {
        return open;
    }

    void setOpen(boolean open) {
        this.open = open;
    }

    /// The inner form of a value of the outer row.
    Expression capture(Expression value) {
        int index = arguments.indexOf(value);
        if (index < 0) {
            index = arguments.size();
            arguments.add(value);
        }
        return new Expression.OuterRef(index, value.type());
    }

    /// The inner form of a reference that was made under `origin`, which is this closure or one around it.
    Expression handDown(Expression reference, Closure origin) {
        return equals(origin)
                ? reference
                : capture(requireNonNull(outer.environment().closure()).handDown(reference, origin));
    }

    /// An action that forgets all that is captured from now on, here and further out.
    Runnable mark() {
        int size = arguments.size();
        Closure next = outer.environment().closure();
        Runnable further = next == null ? () -> {} : next.mark();
        return () -> {
            arguments.subList(size, arguments.size()).clear();
            further.run();
        };
    }

    /// Replaces the references that `plan` makes to the row around it.
    static PlanNode mapOuterReferences(PlanNode plan, Function<Expression.OuterRef, Expression> replacement) {
        if (plan instanceof Lateral(var kind, var left, var right, var arguments, var condition)) {
            return new Lateral(
                    kind,
                    mapOuterReferences(left, replacement),
                    right,
                    arguments.stream()
                            .map(argument -> map(argument, replacement))
                            .toList(),
                    map(condition, replacement));
        }
        return Plans.map(
                plan, input -> mapOuterReferences(input, replacement), expression -> map(expression, replacement));
    }

    private static Expression map(Expression expression, Function<Expression.OuterRef, Expression> replacement) {
        return expression instanceof Expression.OuterRef reference
                ? replacement.apply(reference)
                : Expressions.mapOperands(expression, operand -> map(operand, replacement));
    }
}
