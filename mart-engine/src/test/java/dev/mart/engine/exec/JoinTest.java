package dev.mart.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.testing.TestTask;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Every kind of join, by every way of running it, against nested loops.
class JoinTest {
    private static final Comparator<List<Value>> FIRST_COLUMN =
            RandomBatches.plainOrder(List.of(new Sort.Key(0, false, false)));

    @TempDir
    Path spillFolder;

    @ParameterizedTest
    @EnumSource(Join.Kind.class)
    void agreesWithNestedLoops(Join.Kind kind) {
        TestTask task = new TestTask(spillFolder);
        for (int seed = 0; seed < 120; seed++) {
            Random random = new Random(seed);
            RandomBatches batches = new RandomBatches(random);
            SqlType keyType =
                    random.nextBoolean() ? SqlType.BIGINT : batches.types(1).getFirst();
            List<SqlType> types = List.of(keyType, SqlType.BIGINT, SqlType.TEXT);
            Batch left = batches.batch(types, random.nextInt(150));
            Batch right = batches.batch(types, random.nextInt(random.nextBoolean() ? 4 : 150));
            Join.Strategy strategy = List.of(
                            Join.Strategy.MAP_SIDE, Join.Strategy.CO_LOCATED, Join.Strategy.REDUCE_SIDE)
                    .get(random.nextInt(3));
            boolean keyed = strategy == Join.Strategy.CO_LOCATED || random.nextInt(8) > 0;
            boolean nullSafe = random.nextInt(4) == 0;
            boolean residual = random.nextBoolean();
            Predicate<List<Value>> rightFilter = row -> row.get(1) instanceof Value.Int64(long number) && number >= 0;
            boolean filtered = random.nextBoolean();

            PlanNode rightSide = task.table(strategy == Join.Strategy.MAP_SIDE, types, List.of(right));
            ColumnRef key = new ColumnRef(0, keyType);
            ColumnRef number = new ColumnRef(1, SqlType.BIGINT);
            Join join = new Join(
                    kind,
                    strategy,
                    task.table(false, types, List.of(left)),
                    filtered
                            ? new Filter(
                                    rightSide,
                                    new Comparison(
                                            ComparisonOperator.GREATER_OR_EQUAL,
                                            number,
                                            new Constant(Value.of(0), SqlType.BIGINT)))
                            : rightSide,
                    keyed ? List.of(new Join.Key(key, key, nullSafe)) : List.of(),
                    residual
                            ? new Comparison(ComparisonOperator.LESS, number, new ColumnRef(4, SqlType.BIGINT))
                            : Expression.TRUE);
            BiPredicate<List<Value>, List<Value>> matches = (l, r) -> (!keyed
                            || (FIRST_COLUMN.compare(l, r) == 0
                                    && (nullSafe || !l.getFirst().equals(Value.NULL))))
                    && (!residual
                            || (l.get(1) instanceof Value.Int64(long a)
                                    && r.get(1) instanceof Value.Int64(long b)
                                    && a < b));
            List<List<Value>> leftRows = RandomBatches.rows(left);
            List<List<Value>> rightRows = RandomBatches.rows(right).stream()
                    .filter(row -> !filtered || rightFilter.test(row))
                    .toList();
            long memory = random.nextBoolean() && (keyed || strategy != Join.Strategy.MAP_SIDE) ? 4096 : 1 << 30;
            int batchRows = random.nextBoolean() ? 3 : 2048;

            List<List<Value>> expected = nestedLoops(kind, leftRows, rightRows, matches);
            if (kind == Join.Kind.SINGLE && expected.size() > leftRows.size()) {
                assertThatThrownBy(() -> task.run(join, memory, batchRows), "seed %d", seed)
                        .hasMessageStartingWith("more than one row");
            } else {
                assertThat(TestTask.bag(task.run(join, memory, batchRows)))
                        .as("seed %d", seed)
                        .isEqualTo(TestTask.bag(expected));
            }
        }
        assertThat(task.spilledBytes()).isPositive();
    }

    @ParameterizedTest
    @EnumSource(value = Join.Kind.class, names = "SINGLE", mode = EnumSource.Mode.EXCLUDE)
    void tablesInKeyOrderJoinRangeByRangeWithoutSpilling(Join.Kind kind) {
        List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.TEXT);
        List<Batch> left = loadsInKeyOrder(types, 37, 2);
        List<Batch> right = loadsInKeyOrder(types, 25, 3);
        TestTask task = new TestTask(spillFolder);
        ColumnRef key = new ColumnRef(0, SqlType.BIGINT);
        Join join = new Join(
                kind,
                Join.Strategy.CO_LOCATED,
                task.table(false, types, left),
                task.table(false, types, right),
                List.of(new Join.Key(key, key, true)),
                Expression.TRUE);

        List<List<Value>> expected = nestedLoops(
                kind, allRows(left), allRows(right), (l, r) -> l.getFirst().equals(r.getFirst()));
        assertThat(TestTask.bag(task.run(join, 20_000, 2048))).isEqualTo(TestTask.bag(expected));
        assertThat(task.spilledBytes()).isZero();
    }

    /// Each key comes twice, sometimes in two loads, and the first key is NULL.
    private static List<Batch> loadsInKeyOrder(List<SqlType> types, int rowsPerLoad, int step) {
        List<Value> keys = IntStream.range(0, 1000)
                .mapToObj(row -> row < 2 ? Value.NULL : Value.of(row / 2L * step))
                .toList();
        return Lists.partition(keys, rowsPerLoad).stream()
                .map(load -> new Batch(List.of(FlatVector.of(Layout.LONG, load)), load.size())
                        .beside(Batch.ofNulls(types.subList(1, 3), load.size())))
                .toList();
    }

    private static List<List<Value>> allRows(List<Batch> loads) {
        return loads.stream().flatMap(load -> RandomBatches.rows(load).stream()).toList();
    }

    private static List<List<Value>> nestedLoops(
            Join.Kind kind,
            List<List<Value>> left,
            List<List<Value>> right,
            BiPredicate<List<Value>, List<Value>> matches) {
        List<Value> nulls = Collections.nCopies(3, Value.NULL);
        List<List<Value>> rows = new ArrayList<>();
        for (List<Value> l : left) {
            List<List<Value>> pairs = right.stream()
                    .filter(r -> matches.test(l, r))
                    .map(r -> concat(l, r))
                    .toList();
            rows.addAll(
                    switch (kind) {
                        case INNER, RIGHT -> pairs;
                        case LEFT, FULL, SINGLE -> pairs.isEmpty() ? List.of(concat(l, nulls)) : pairs;
                        case SEMI, ANTI -> pairs.isEmpty() == (kind == Join.Kind.ANTI) ? List.of(l) : List.of();
                        case MARK -> List.of(concat(l, List.of(pairs.isEmpty() ? Value.FALSE : Value.TRUE)));
                        case RIGHT_SEMI, RIGHT_ANTI -> List.of();
                    });
        }
        for (List<Value> r : right) {
            boolean matched = left.stream().anyMatch(l -> matches.test(l, r));
            if (kind == (matched ? Join.Kind.RIGHT_SEMI : Join.Kind.RIGHT_ANTI)) {
                rows.add(r);
            } else if (!matched && (kind == Join.Kind.RIGHT || kind == Join.Kind.FULL)) {
                rows.add(concat(nulls, r));
            }
        }
        return rows;
    }

    private static List<Value> concat(List<Value> left, List<Value> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
