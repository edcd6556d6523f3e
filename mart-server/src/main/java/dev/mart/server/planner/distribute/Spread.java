package dev.mart.server.planner.distribute;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Where the rows of a plan node are.
///
/// @param key for rows on the workers, what they are fragmented by: for each position, the columns that hold its
/// value.
///     It is empty if there is no telling which worker has a row.
public record Spread(Place place, List<Set<Integer>> key) {
    static final Spread EVERYWHERE = new Spread(Place.EVERYWHERE, List.of());
    static final Spread ONE_NODE = new Spread(Place.NAMING_NODE, List.of());
    static final Spread ANYHOW = new Spread(Place.WORKERS, List.of());

    public enum Place {
        /// Any node can compute all the rows by itself, and gets the same ones.
        EVERYWHERE,
        NAMING_NODE,
        /// Each row is on one worker.
        WORKERS
    }

    public Spread {
        key = key.stream().anyMatch(Set::isEmpty) ? List.of() : List.copyOf(key);
    }

    /// Rows that are fragmented by `columns`, where a negative one stands for a value that no column holds.
    static Spread by(List<Integer> columns) {
        return new Spread(
                Place.WORKERS,
                columns.stream()
                        .map(column -> column < 0 ? Set.<Integer>of() : Set.of(column))
                        .toList());
    }

    /// The column whose values hash as those of `expression` do, or -1. Casts that keep the value, within one family
    /// of types, keep the hash.
    public static int hashedColumn(Expression expression) {
        if (expression instanceof Cast(var operand, var to, var _) && to.precision() == SqlType.UNBOUNDED) {
            TypeKind from = operand.type().kind();
            boolean sameHash = from == to.kind()
                    || (from.isInteger() && (to.kind().isInteger() || to.kind() == TypeKind.DECIMAL))
                    || (from == TypeKind.REAL && to.kind() == TypeKind.DOUBLE)
                    || (from == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP)
                    || (from.isString() && to.kind().isString() && to.kind().isStorable());
            return sameHash ? hashedColumn(operand) : -1;
        }
        return expression instanceof ColumnRef column ? column.index() : -1;
    }

    public boolean isOnWorkers() {
        return place == Place.WORKERS;
    }

    /// Whether all rows that are alike in `columns` are on one node.
    boolean keepsTogether(Collection<Integer> columns) {
        return !isOnWorkers()
                || (!key.isEmpty() && key.stream().noneMatch(held -> Collections.disjoint(held, columns)));
    }

    /// The spread of the same rows with other columns. `copies` gives the columns that hold an old column's value.
    Spread mapColumns(Function<Integer, Stream<Integer>> copies) {
        return new Spread(
                place,
                key.stream()
                        .map(held -> held.stream().flatMap(copies).collect(Collectors.toSet()))
                        .toList());
    }

    /// The spread once the columns at `sources` have been picked out, in that order.
    Spread select(List<Integer> sources) {
        return mapColumns(column -> IntStream.range(0, sources.size())
                .filter(i -> sources.get(i).equals(column))
                .boxed());
    }

    public Spread shift(int distance) {
        return mapColumns(column -> Stream.of(column + distance));
    }

    /// The spread of a step that must not run twice, because two runs could differ or be counted twice.
    Spread computedOnce() {
        return place == Place.EVERYWHERE ? ONE_NODE : this;
    }
}
