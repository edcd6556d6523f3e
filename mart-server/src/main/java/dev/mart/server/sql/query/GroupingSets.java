package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableSet;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.sql.syntax.GroupItem;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;

/// Multiplies out a GROUP BY clause. A set is the numbers of its keys.
final class GroupingSets {
    private static final int MAX_CUBE_ELEMENTS = 12;

    private final ToIntFunction<Term> keys;

    private GroupingSets(ToIntFunction<Term> keys) {
        this.keys = keys;
    }

    /// `keys` binds a term and gives its number.
    static List<Set<Integer>> expand(Query.GroupBy clause, ToIntFunction<Term> keys) {
        GroupingSets expander = new GroupingSets(keys);
        List<Set<Integer>> sets = List.of(Set.of());
        for (GroupItem item : clause.items()) {
            sets = product(sets, expander.expand(item));
        }
        return clause.distinct() ? sets.stream().distinct().toList() : sets;
    }

    private List<Set<Integer>> expand(GroupItem item) {
        return switch (item) {
            case GroupItem.Plain(Term term) -> List.of(together(term));
            case GroupItem.Rollup(List<Term> terms) -> {
                checkCount(terms.size() + 1L);
                List<Set<Integer>> prefixes = new ArrayList<>(List.of(Set.of()));
                terms.forEach(term -> prefixes.addFirst(union(prefixes.getFirst(), together(term))));
                yield prefixes;
            }
            case GroupItem.Cube(List<Term> terms) -> {
                if (terms.size() > MAX_CUBE_ELEMENTS) {
                    throw SqlError.of(SqlState.TOO_MANY_COLUMNS, "CUBE is limited to %d elements", MAX_CUBE_ELEMENTS);
                }
                List<Set<Integer>> subsets = List.of(Set.of());
                for (Term term : terms) {
                    subsets = product(subsets, List.of(together(term), Set.of()));
                }
                yield subsets;
            }
            case GroupItem.Sets(List<GroupItem> items) -> {
                List<Set<Integer>> sets = new ArrayList<>();
                for (GroupItem inner : items) {
                    sets.addAll(expand(inner));
                    checkCount(sets.size());
                }
                yield sets;
            }
        };
    }

    private Set<Integer> together(Term term) {
        return ImmutableSet.copyOf(
                Term.Row.flatten(term).stream().map(keys::applyAsInt).toList());
    }

    private static List<Set<Integer>> product(List<Set<Integer>> left, List<Set<Integer>> right) {
        checkCount((long) left.size() * right.size());
        return left.stream()
                .flatMap(first -> right.stream().map(second -> union(first, second)))
                .toList();
    }

    private static Set<Integer> union(Set<Integer> first, Set<Integer> second) {
        return ImmutableSet.<Integer>builder().addAll(first).addAll(second).build();
    }

    private static void checkCount(long sets) {
        if (sets > StatementLimits.MAX_GROUPING_SETS) {
            throw SqlError.of(
                    SqlState.STATEMENT_TOO_COMPLEX,
                    "too many grouping sets present (maximum %d)",
                    StatementLimits.MAX_GROUPING_SETS);
        }
    }
}
