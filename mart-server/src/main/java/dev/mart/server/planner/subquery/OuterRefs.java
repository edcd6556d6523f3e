package dev.mart.server.planner.subquery;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.OuterRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds and replaces the references that a subquery's plan makes to the row around it.
final class OuterRefs {
    private OuterRefs() {}

    static boolean in(Expression expression) {
        return Expressions.anyMatch(expression, OuterRef.class::isInstance);
    }

    static boolean in(PlanNode plan) {
        return expressions(plan).anyMatch(OuterRefs::in);
    }

    /// The references in `plan`, each once, by index.
    static List<OuterRef> of(PlanNode plan) {
        return expressions(plan)
                .flatMap(expression -> find(expression, _ -> true))
                .distinct()
                .sorted(Comparator.comparingInt(OuterRef::index))
                .toList();
    }

    /// The references that `plan` does more with than compare them, so that an equal value would not do as well.
    static Set<OuterRef> computedWith(PlanNode plan) {
        return expressions(plan)
                .flatMap(expression -> find(expression, parent -> !(parent instanceof Comparison)))
                .collect(Collectors.toSet());
    }

    static Expression replace(Expression expression, Function<OuterRef, Expression> replacement) {
        return expression instanceof OuterRef reference
                ? replacement.apply(reference)
                : Expressions.mapOperands(expression, operand -> replace(operand, replacement));
    }

    static PlanNode replace(PlanNode plan, Function<OuterRef, Expression> replacement) {
        return Plans.map(plan, input -> replace(input, replacement), expression -> replace(expression, replacement));
    }

    private static Stream<Expression> expressions(PlanNode plan) {
        return Plans.nodes(plan).flatMap(node -> Plans.expressions(node).stream());
    }

    private static Stream<OuterRef> find(Expression expression, Predicate<Expression> countsUnder) {
        if (expression instanceof OuterRef reference) {
            return Stream.of(reference);
        }
        return Expressions.operands(expression).stream()
                .filter(operand -> !(operand instanceof OuterRef) || countsUnder.test(expression))
                .flatMap(operand -> find(operand, countsUnder));
    }
}
