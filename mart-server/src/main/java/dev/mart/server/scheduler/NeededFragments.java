package dev.mart.server.scheduler;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/// Finds the fragments that a query's rows can be in, from conditions that name values for the fragment columns.
final class NeededFragments {
    /// More keys than this are in nearly every fragment.
    private static final int MAX_KEYS = 256;

    private NeededFragments() {}

    /// In order, and all of them unless every scan of a fact table is narrowed.
    static List<Integer> of(PreparedPlan plan, Catalog catalog, List<Value> parameters, int fragments) {
        BitSet needed = new BitSet();
        Set<PlanNode> narrowed = Sets.newIdentityHashSet();
        // A filter comes before its input, in the one place where the plan has it.
        for (PlanNode node : plan.staged().nodes()) {
            if (node instanceof Filter(Scan scan, Expression condition) && !scan.dimension()) {
                TableDefinition table =
                        catalog.table(scan.table()).orElseThrow().definition();
                keys(table, scan, condition, parameters).ifPresent(keys -> {
                    Arrays.stream(fragmentsOf(keys, table.types(table.fragmentBy()), fragments))
                            .forEach(needed::set);
                    narrowed.add(scan);
                });
            } else if (node instanceof Scan scan && !scan.dimension() && !narrowed.contains(scan)) {
                needed.set(0, fragments);
            }
        }
        if (needed.isEmpty()) {
            needed.set(0, fragments);
        }
        return needed.stream().boxed().toList();
    }

    /// Every value of the fragment columns that may pass, if there are few.
    private static Optional<List<List<Value>>> keys(
            TableDefinition table, Scan scan, Expression condition, List<Value> parameters) {
        List<Integer> columns =
                table.fragmentBy().stream().map(scan.ordinals()::indexOf).toList();
        BitSet read = Expressions.columnsOf(condition);
        if (columns.isEmpty() || !columns.stream().allMatch(column -> column >= 0 && read.get(column))) {
            return Optional.empty();
        }
        Map<Integer, List<Value>> named = namedValues(condition, parameters);
        List<List<Value>> values = columns.stream()
                .map(column -> named.getOrDefault(column, List.of()))
                .toList();
        long count = values.stream().mapToLong(List::size).reduce(1, LongMath::saturatedMultiply);
        return count == 0 || count > MAX_KEYS ? Optional.empty() : Optional.of(Lists.cartesianProduct(values));
    }

    /// For some columns, values of which each row that passes has one.
    private static Map<Integer, List<Value>> namedValues(Expression condition, List<Value> parameters) {
        Map<Integer, List<Value>> named = new HashMap<>();
        BiConsumer<ColumnRef, List<Expression>> note = (column, candidates) -> {
            if (candidates.stream()
                    .allMatch(candidate -> candidate instanceof Constant
                            && candidate
                                    .type()
                                    .kind()
                                    .isComparableWith(column.type().kind()))) {
                named.put(column.index(), Lists.transform(candidates, candidate -> ((Constant) candidate).value()));
            }
        };
        for (Expression conjunct : Expressions.conjuncts(ConstantFolder.fold(condition, parameters))) {
            switch (conjunct) {
                case Comparison(var operator, ColumnRef column, Expression value)
                when operator == ComparisonOperator.EQUAL -> note.accept(column, List.of(value));
                case Comparison(var operator, Expression value, ColumnRef column)
                when operator == ComparisonOperator.EQUAL -> note.accept(column, List.of(value));
                case Expression.In(ColumnRef column, List<Expression> candidates) -> note.accept(column, candidates);
                default -> {}
            }
        }
        return named;
    }

    private static int[] fragmentsOf(List<List<Value>> keys, List<SqlType> types, int fragments) {
        List<Vector> columns = IntStream.range(0, types.size())
                .<Vector>mapToObj(i -> FlatVector.of(types.get(i).layout(), Lists.transform(keys, key -> key.get(i))))
                .toList();
        return Fragmenting.fragmentsOf(columns, types, keys.size(), fragments);
    }
}
