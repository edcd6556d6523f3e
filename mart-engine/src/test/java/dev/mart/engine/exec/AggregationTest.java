package dev.mart.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multisets;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Column;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.testing.TestTask;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// GROUP BY, in memory and spilled, against sorted maps of boxed rows.
class AggregationTest {
    @TempDir
    Path spillFolder;

    @Test
    void agreesWithPlainGrouping() {
        TestTask task = new TestTask(spillFolder);
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            RandomBatches batches = new RandomBatches(random);
            List<SqlType> types =
                    List.of(SqlType.BIGINT, batches.types(1).getFirst(), SqlType.NUMERIC, SqlType.BIGINT, SqlType.TEXT);
            List<Batch> loads = Stream.generate(() -> batches.batch(types, random.nextInt(200)))
                    .limit(random.nextInt(4))
                    .toList();
            List<Integer> keys = List.of(0, 1).subList(0, random.nextInt(3));
            boolean distinct = !keys.isEmpty() && random.nextInt(4) == 0;
            Aggregate plan = new Aggregate(
                    task.table(false, types, loads),
                    keys,
                    List.of(
                            call(AggregateCall.Kind.COUNT, 3, distinct, SqlType.BIGINT),
                            call(AggregateCall.Kind.SUM, 2, false, SqlType.NUMERIC),
                            call(AggregateCall.Kind.SUM, 3, false, SqlType.NUMERIC),
                            call(AggregateCall.Kind.MAX, 3, false, SqlType.BIGINT),
                            call(AggregateCall.Kind.MIN, 4, false, SqlType.TEXT)));

            Comparator<List<Value>> byKeys = RandomBatches.plainOrder(batches.keys(keys.size()));
            Map<List<Value>, List<List<Value>>> groups = new TreeMap<>(byKeys);
            if (keys.isEmpty()) {
                groups.put(List.of(), new ArrayList<>());
            }
            loads.forEach(load -> RandomBatches.rows(load)
                    .forEach(row ->
                            groups.computeIfAbsent(row, _ -> new ArrayList<>()).add(row)));

            List<List<Value>> actual =
                    task.run(plan, random.nextBoolean() ? 40_000 : 1 << 30, random.nextBoolean() ? 7 : 2048);
            assertThat(actual.stream().sorted(byKeys).map(row -> row.subList(keys.size(), row.size())))
                    .as("seed %d", seed)
                    .containsExactlyElementsOf(groups.values().stream()
                            .map(rows -> plainResults(rows, distinct))
                            .toList());
        }
        assertThat(task.spilledBytes()).isPositive();
    }

    /// Keys that are close together are grouped in arrays. Later loads bring keys outside those, NULLs, other scales
    /// and numbers whose sums overflow.
    @Test
    void agreesWhereKeysHaveSlots() {
        TestTask task = new TestTask(spillFolder);
        List<SqlType> types = List.of(SqlType.BIGINT, SqlType.TEXT, SqlType.NUMERIC, SqlType.BIGINT);
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            boolean large = seed % 10 == 0;
            List<Batch> loads = Stream.generate(() -> closeKeys(random, large ? 60_000 : 600, large ? 50_000 : 40))
                    .limit(3)
                    .toList();
            List<Integer> keys = large
                    ? List.of(0, 1).subList(0, 1 + seed / 10 % 2)
                    : List.of(0, 1).subList(random.nextInt(2), 2 - random.nextInt(2));
            boolean distinct = keys.isEmpty() && random.nextBoolean();
            Aggregate plan = new Aggregate(
                    task.table(false, types, loads),
                    keys,
                    List.of(
                            call(AggregateCall.Kind.COUNT, 3, distinct, SqlType.BIGINT),
                            call(AggregateCall.Kind.SUM, 2, false, SqlType.NUMERIC),
                            call(AggregateCall.Kind.SUM, 3, false, SqlType.NUMERIC),
                            call(AggregateCall.Kind.MAX, 3, false, SqlType.BIGINT)));
            Map<List<Value>, List<List<Value>>> groups = loads.stream()
                    .flatMap(load -> RandomBatches.rows(load).stream())
                    .collect(Collectors.groupingBy(
                            row -> keys.stream().map(row::get).toList()));
            List<List<Value>> expected = groups.entrySet().stream()
                    .map(group -> Stream.concat(
                                    group.getKey().stream(), plainNumbers(group.getValue(), distinct).stream())
                            .toList())
                    .toList();
            List<List<Value>> actual = task.run(
                    plan,
                    !large && random.nextInt(4) == 0 ? 60_000 : 1 << 30,
                    large || random.nextBoolean() ? 2048 : 7);
            assertThat(Multisets.difference(TestTask.bag(actual), TestTask.bag(expected)))
                    .as("seed %d", seed)
                    .isEmpty();
            assertThat(actual.size()).as("seed %d", seed).isEqualTo(expected.size());
        }
    }

    private static Batch closeKeys(Random random, int rows, int keys) {
        int firstKey = random.nextInt(3) == 0 ? random.nextInt(keys) : 0;
        int scale = random.nextInt(4) == 0 ? 1 : 2;
        long base = random.nextInt(4) == 0 ? Long.MAX_VALUE / 3 : -50;
        BiFunction<Layout, Supplier<Value>, Vector> column = (layout, values) -> {
            boolean hasNulls = random.nextInt(3) == 0;
            return FlatVector.of(
                    layout,
                    Stream.generate(() -> hasNulls && random.nextBoolean() ? Value.NULL : values.get())
                            .limit(rows)
                            .toList());
        };
        return new Batch(
                List.of(
                        column.apply(Layout.LONG, () -> Value.of(firstKey + random.nextInt(keys))),
                        column.apply(Layout.TEXT, () -> Value.of("k" + random.nextInt(2))),
                        column.apply(Layout.DECIMAL, () -> Value.of(BigDecimal.valueOf(random.nextInt(1000), scale))),
                        column.apply(Layout.LONG, () -> Value.of(base + random.nextInt(100)))),
                rows);
    }

    @Test
    void rowsThatStopBeingGroupedInTheirLaneStillMeet() {
        // No key comes again until well after a lane has given up grouping.
        int keys = 600_000;
        List<Batch> loads = IntStream.range(0, 24)
                .mapToObj(load -> new Batch(
                        List.of(new LongVector(
                                LongStream.range(0, 50_000)
                                        .map(row -> (load * 50_000L + row) % keys * 1_000_003)
                                        .toArray(),
                                null)),
                        50_000))
                .toList();
        TestTask task = new TestTask(spillFolder);
        AggregateCall count = call(AggregateCall.Kind.COUNT, 0, false, SqlType.BIGINT);
        PlanNode counts = new Aggregate(task.table(true, List.of(SqlType.BIGINT), loads), List.of(0), List.of(count));
        assertThat(task.run(new Aggregate(counts, List.of(1), List.of(count)), 1 << 30, 2048))
                .containsExactly(List.of(Value.of(2), Value.of(keys)));
    }

    @Test
    void aFewDistinctIntegersNeedLittleMemoryHoweverLargeTheyAre() {
        long[] ids = {5, 200_000_000, 70_000, 5, 3_000_000, 200_000_000, 70_000, 6};
        TestTask task = new TestTask(spillFolder);
        PlanNode plan = new Aggregate(
                task.table(
                        true,
                        List.of(SqlType.BIGINT),
                        List.of(new Batch(List.of(new LongVector(ids, null)), ids.length))),
                List.of(),
                List.of(call(AggregateCall.Kind.COUNT, 0, true, SqlType.BIGINT)));
        for (long memory : List.of(1L << 10, 1L << 20, 1L << 30)) {
            assertThat(task.run(plan, memory, 3)).containsExactly(List.of(Value.of(5)));
        }
    }

    /// The join's filter drops so few rows that the scan soon stops using it.
    @Test
    void aGroupThatLostRowsToTheFilterOfAJoinIsNeverSeen() {
        Vector keys = new LongVector(LongStream.range(0, 3000).toArray(), null);
        List<Batch> loads = IntStream.range(0, 4)
                .mapToObj(load -> new Batch(
                        List.of(keys, FlatVector.repeat(Layout.LONG, Value.of(load == 0 ? 1 : 0), keys.size())),
                        keys.size()))
                .toList();
        long[] matching =
                LongStream.range(0, keys.size()).filter(key -> key % 50 != 7).toArray();
        TestTask task = new TestTask(spillFolder);
        ColumnRef key = new ColumnRef(0, SqlType.BIGINT);
        PlanNode ratios = new Project(
                new Aggregate(
                        task.table(false, List.of(SqlType.BIGINT, SqlType.BIGINT), loads),
                        List.of(0),
                        List.of(call(AggregateCall.Kind.MAX, 1, false, SqlType.BIGINT))),
                List.of(key, new Call("/", List.of(key, new ColumnRef(1, SqlType.BIGINT)), SqlType.BIGINT)),
                List.of("key", "ratio"));
        PlanNode plan = new Join(
                Join.Kind.SEMI,
                Join.Strategy.MAP_SIDE,
                ratios,
                task.table(
                        false,
                        List.of(SqlType.BIGINT),
                        List.of(new Batch(List.of(new LongVector(matching, null)), matching.length))),
                List.of(new Join.Key(key, key, false)),
                Expression.TRUE);
        assertThat(task.run(plan, 1 << 30, 2048))
                .hasSize(matching.length)
                .allMatch(row -> row.get(0).equals(row.get(1)));
    }

    private static AggregateCall call(AggregateCall.Kind kind, int column, boolean distinct, SqlType result) {
        return new AggregateCall(kind, List.of(column), distinct, new Column("a", result));
    }

    private static List<Value> plainResults(List<List<Value>> rows, boolean distinct) {
        Value leastText = present(rows, 4)
                .map(List::of)
                .min(RandomBatches.plainOrder(List.of(new Sort.Key(0, false, false))))
                .map(List::getFirst)
                .orElse(Value.NULL);
        return Stream.concat(plainNumbers(rows, distinct).stream(), Stream.of(leastText))
                .toList();
    }

    private static List<Value> plainNumbers(List<List<Value>> rows, boolean distinct) {
        List<Long> integers =
                present(rows, 3).map(value -> ((Value.Int64) value).value()).toList();
        return List.of(
                Value.of(distinct ? integers.stream().distinct().count() : integers.size()),
                sum(present(rows, 2).map(value -> ((Value.Decimal) value).value())),
                sum(integers.stream().map(BigDecimal::valueOf)),
                integers.stream()
                        .max(Long::compare)
                        .map(max -> Value.of((long) max))
                        .orElse(Value.NULL));
    }

    private static Value sum(Stream<BigDecimal> values) {
        return values.reduce(BigDecimal::add).map(Value::of).orElse(Value.NULL);
    }

    private static Stream<Value> present(List<List<Value>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).filter(value -> !value.equals(Value.NULL));
    }
}
