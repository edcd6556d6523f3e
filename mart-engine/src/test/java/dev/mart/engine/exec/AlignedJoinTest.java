package dev.mart.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.aligned.Attribute;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.testing.TestTask;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Star joins through aligned columns against the same joins without them.
class AlignedJoinTest {
    private static final List<Join.Kind> KINDS = List.of(Join.Kind.INNER, Join.Kind.LEFT, Join.Kind.SEMI);

    @TempDir
    Path spillFolder;

    @Test
    void agreeOnNullAndDanglingKeysWhetherBuiltOrEvicted() {
        int usedAlignedColumns = 0;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Runnable> builds = new ArrayList<>();
            // The smaller cache holds the columns of only some segments.
            AlignedColumns cache = new AlignedColumns(seed % 4 == 0 ? 4000 : 1 << 20, builds::add);
            TestTask task = new TestTask(spillFolder, cache);
            Scan facts = task.table(
                    false, List.of(SqlType.BIGINT, SqlType.BIGINT), List.of(factRows(random), factRows(random)));
            // A second dimension with the same keys stands for a new version of the first.
            for (int version = 0; version < 2; version++) {
                PlanNode plan = join(join(facts, 0, task, random), 1, task, random);
                Multiset<List<Value>> expected = TestTask.bag(task.run(plan, 1 << 30, 50));
                task.run(plan, 1 << 30, 50);
                usedAlignedColumns += builds.isEmpty() ? 0 : 1;
                builds.forEach(Runnable::run);
                builds.clear();
                assertThat(TestTask.bag(task.run(plan, 1 << 30, 50)))
                        .as("seed %d", seed)
                        .isEqualTo(expected);
            }
        }
        assertThat(usedAlignedColumns).isGreaterThan(150);
    }

    @Test
    void agreeThroughIndexesOfFewCodesAndOfMany() {
        for (int seed = 0; seed < 36; seed++) {
            Random random = new Random(seed);
            int codes = 2 + random.nextInt(seed % 2 == 0 ? 12 : 300);
            AlignedColumns cache = new AlignedColumns(1 << 20, Runnable::run);
            TestTask task = new TestTask(spillFolder, cache);
            int rows = 20_000 + random.nextInt(100);
            Vector keys = FlatVector.of(
                    Layout.LONG,
                    random.ints(rows, -1, codes + 1)
                            .mapToObj(key -> key < 0 ? Value.NULL : Value.of(key))
                            .toList());
            Vector oneFragment = new LongVector(new long[rows], null);
            Scan facts = task.table(
                    false,
                    List.of(SqlType.BIGINT, SqlType.BIGINT),
                    List.of(new Batch(List.of(oneFragment, keys), rows)));
            Scan dimension = task.table(
                    true,
                    List.of(SqlType.BIGINT),
                    List.of(new Batch(
                            List.of(new LongVector(LongStream.range(0, codes).toArray(), null)), codes)));
            ColumnRef key = new ColumnRef(0, SqlType.BIGINT);
            Supplier<Expression> literal = () -> new Constant(Value.of(random.nextInt(codes)), SqlType.BIGINT);
            Expression condition = seed % 3 == 0
                    ? new Expression.In(key, Stream.generate(literal).limit(3).toList())
                    : new Comparison(
                            Iterables.get(EnumSet.allOf(ComparisonOperator.class), random.nextInt(6)),
                            key,
                            literal.get());
            PlanNode plan = new Join(
                    Join.Kind.INNER,
                    Join.Strategy.MAP_SIDE,
                    facts,
                    new Filter(dimension, condition),
                    List.of(new Join.Key(new ColumnRef(1, SqlType.BIGINT), key, false)),
                    Expression.TRUE);

            Multiset<List<Value>> expected = TestTask.bag(task.run(plan, 1 << 30, 4096));
            task.run(plan, 1 << 30, 4096);

            // More than the codes take.
            assertThat(cache.usedBytes()).as("seed %d", seed).isGreaterThan((codes < 255 ? 1L : 2L) * rows + rows / 4);
            assertThat(TestTask.bag(task.run(plan, 1 << 30, 4096)))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void anIndexGivesWayToAColumn() {
        int rows = 10_000;
        AlignedColumns cache = new AlignedColumns(7 * rows / 2, Runnable::run);
        Segment facts = Segments.encode(new Batch(
                        List.of(new LongVector(new Random(1).longs(rows, 0, 40).toArray(), null)), rows))
                .open();
        List<Attribute> attributes = attributes(3, 40);
        BitSet tested = BitSet.valueOf(new long[] {1});
        Predicate<Attribute> isAligned = attribute ->
                cache.cover(List.of(facts), List.of(attribute), tested).rest().isEmpty();

        assertThat(IntStream.range(0, 3).anyMatch(_ -> isAligned.test(attributes.getFirst())))
                .isTrue();
        assertThat(cache.usedBytes()).isGreaterThan(3L * rows);

        attributes.forEach(attribute -> assertThat(IntStream.range(0, 3).anyMatch(_ -> isAligned.test(attribute)))
                .isTrue());
        assertThat(attributes).allMatch(isAligned);
        assertThat(cache.usedBytes()).isLessThanOrEqualTo(7L * rows / 2);
    }

    @Test
    void theColumnsOfANewVersionReplaceThoseOfTheLast() {
        AlignedColumns cache = new AlignedColumns(1 << 20, Runnable::run);
        List<Segment> facts = List.of(Segments.encode(factRows(new Random(1))).open());
        UUID table = UUID.randomUUID();
        Set<Long> sizes = new HashSet<>();
        for (Attribute other : attributes(3, 40)) {
            List<Attribute> version = List.of(Attribute.of(List.of(0), table, other.dimension(), List.of(0), 0)
                    .orElseThrow());
            Supplier<Boolean> isAligned = () -> cache.cover(facts, version, BitSet.valueOf(new long[] {1}))
                    .rest()
                    .isEmpty();

            assertThat(Stream.generate(isAligned).limit(3)).containsExactly(false, false, true);
            sizes.add(cache.usedBytes());
        }
        assertThat(sizes).hasSize(1);
    }

    /// The key of each of `count` dimensions.
    private static List<Attribute> attributes(int count, int rows) {
        Batch keys = new Batch(List.of(new LongVector(LongStream.range(0, rows).toArray(), null)), rows);
        return Stream.generate(() -> new Dimension(
                        List.of(SqlType.BIGINT), List.of(Segments.encode(keys).open())))
                .limit(count)
                .map(dimension -> Attribute.of(List.of(0), UUID.randomUUID(), dimension, List.of(0), 0)
                        .orElseThrow())
                .toList();
    }

    @Test
    void columnsThatDoNotAllFitTakeEachOthersPlaces() {
        int limit = 4000;
        Random random = new Random(1);
        AlignedColumns cache = new AlignedColumns(limit, Runnable::run);
        Segment facts = Segments.encode(factRows(random)).open();
        List<Attribute> attributes = attributes(20, 2);
        Predicate<Attribute> isAligned = attribute -> cache.cover(List.of(facts), List.of(attribute), new BitSet())
                .rest()
                .isEmpty();
        for (Attribute attribute : attributes) {
            assertThat(IntStream.range(0, 1000).anyMatch(_ -> isAligned.test(attribute)))
                    .isTrue();
            assertThat(cache.usedBytes()).isLessThanOrEqualTo(limit);
        }
        assertThat(attributes.stream().filter(isAligned).count()).isBetween(1L, 10L);
    }

    private static Batch factRows(Random random) {
        Supplier<Vector> keys = () -> FlatVector.of(
                Layout.LONG,
                random.ints(300, -2, 45)
                        .mapToObj(key -> key < 0 ? Value.NULL : Value.of(key))
                        .toList());
        return new Batch(List.of(keys.get(), keys.get()), 300);
    }

    private static PlanNode join(PlanNode left, int keyColumn, TestTask task, Random random) {
        Vector keys = new LongVector(LongStream.range(0, 40).toArray(), null);
        Vector numbers = FlatVector.of(
                Layout.LONG,
                random.ints(40, -1, 9)
                        .mapToObj(n -> n < 0 ? Value.NULL : Value.of(100L * n))
                        .toList());
        Vector names = FlatVector.of(
                Layout.TEXT,
                random.ints(40, -1, 5)
                        .mapToObj(n -> n < 0 ? Value.NULL : Value.of("n" + n))
                        .toList());
        Scan dimension = task.table(
                true,
                List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.TEXT),
                List.of(new Batch(List.of(keys, numbers, names), 40)));
        int width = left.columns().size();
        SqlType last = left.types().getLast();
        ColumnRef number = new ColumnRef(1, SqlType.BIGINT);
        ColumnRef name = new ColumnRef(2, SqlType.TEXT);
        List<Expression> conditions = Stream.<Expression>of(
                        new Comparison(
                                ComparisonOperator.LESS,
                                number,
                                new Constant(Value.of(random.nextInt(1000)), SqlType.BIGINT)),
                        new Comparison(ComparisonOperator.NOT_EQUAL, name, new Constant(Value.of("n2"), SqlType.TEXT)),
                        new IsNull(name))
                .filter(_ -> random.nextInt(4) == 0)
                .toList();
        return new Join(
                KINDS.get(random.nextInt(KINDS.size())),
                Join.Strategy.MAP_SIDE,
                left,
                conditions.isEmpty() ? dimension : new Filter(dimension, Expressions.allOf(conditions)),
                List.of(new Join.Key(
                        new ColumnRef(keyColumn, SqlType.BIGINT), new ColumnRef(0, SqlType.BIGINT), false)),
                random.nextInt(3) > 0
                        ? Expression.TRUE
                        : new Comparison(
                                ComparisonOperator.LESS_OR_EQUAL,
                                new ColumnRef(width - 1, last),
                                new ColumnRef(width + (last.equals(SqlType.TEXT) ? 2 : 1), last)));
    }
}
