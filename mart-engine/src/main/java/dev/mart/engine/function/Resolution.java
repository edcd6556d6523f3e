package dev.mart.engine.function;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions.Category;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Chooses among overloads by the steps of "Type Conversion" in PostgreSQL's manual. A `null` argument is untyped.
final class Resolution {
    private final List<@Nullable SqlType> arguments;

    Resolution(List<@Nullable SqlType> arguments) {
        this.arguments = arguments;
    }

    /// The best candidates: none if none fits, and several if the call is ambiguous.
    List<Overload> best(List<Overload> overloads, boolean operator) {
        List<Overload> left = overloads.stream()
                .filter(overload -> !overload.is(Overload.Trait.HIDDEN) && overload.takes(arguments.size()))
                .filter(overload -> all(i -> accepts(overload, i)))
                .toList();
        List<TypeKind> known = arguments.stream()
                .filter(Objects::nonNull)
                .map(SqlType::kind)
                .distinct()
                .toList();
        if (operator && known.size() == 1) {
            left = narrow(left, overload -> all(i -> overload.parameter(i) == known.getFirst()));
        }
        left = most(left, (parameter, given) -> parameter == given);
        left = most(
                left,
                (parameter, given) ->
                        parameter == given || parameter == Category.of(given).preferred());
        left = byUntypedCategories(left);
        if (known.size() == 1) {
            left = narrow(left, overload -> all(i -> Coercions.isImplicit(known.getFirst(), overload.parameter(i))));
        }
        return left;
    }

    private boolean accepts(Overload overload, int index) {
        SqlType given = arguments.get(index);
        return given == null
                || overload.takesAny(index)
                || Coercions.isImplicit(given.kind(), overload.parameter(index));
    }

    /// The candidates that `match` at the most typed arguments.
    private List<Overload> most(List<Overload> candidates, BiPredicate<TypeKind, TypeKind> match) {
        ToLongFunction<Overload> score = overload -> IntStream.range(0, arguments.size())
                .filter(i -> {
                    SqlType given = arguments.get(i);
                    return given != null && match.test(overload.parameter(i), given.kind());
                })
                .count();
        long best = candidates.stream().mapToLong(score).max().orElse(0);
        return narrow(candidates, overload -> score.applyAsLong(overload) == best);
    }

    /// An untyped argument is a string if it can be, else of the one category on offer; within that, of its
    /// preferred kind.
    private List<Overload> byUntypedCategories(List<Overload> candidates) {
        Predicate<Overload> suits = _ -> true;
        for (int i = 0; i < arguments.size(); i++) {
            int index = i;
            if (arguments.get(index) != null) {
                continue;
            }
            List<TypeKind> offered = candidates.stream()
                    .map(overload -> overload.parameter(index))
                    .toList();
            List<Category> categories =
                    offered.stream().map(Category::of).distinct().toList();
            if (categories.size() != 1 && !categories.contains(Category.STRING)) {
                return candidates;
            }
            Category category = categories.size() == 1 ? categories.getFirst() : Category.STRING;
            suits = suits.and(
                    offered.contains(category.preferred())
                            ? overload -> overload.parameter(index) == category.preferred()
                            : overload -> Category.of(overload.parameter(index)) == category);
        }
        return narrow(candidates, suits);
    }

    private boolean all(IntPredicate argumentTest) {
        return IntStream.range(0, arguments.size()).allMatch(argumentTest);
    }

    /// The candidates that pass, or all of them if none does.
    private static List<Overload> narrow(List<Overload> candidates, Predicate<Overload> test) {
        List<Overload> passed = candidates.size() < 2
                ? candidates
                : candidates.stream().filter(test).toList();
        return passed.isEmpty() ? candidates : passed;
    }
}
