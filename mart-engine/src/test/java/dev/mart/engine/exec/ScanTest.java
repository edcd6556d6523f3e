package dev.mart.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.testing.TestTask;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Filters on codes, bitmaps and zones against a plain test of each row.
class ScanTest {
    @TempDir
    Path spillFolder;

    @Test
    void comparisonsAgreeWithTestingEachRow() {
        Comparator<List<Value>> order = RandomBatches.plainOrder(List.of(new Sort.Key(0, false, false)));
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            RandomBatches batches = new RandomBatches(random);
            List<SqlType> types = List.of(
                    SqlType.BIGINT,
                    SqlType.BIGINT,
                    SqlType.NUMERIC,
                    batches.types(1).getFirst(),
                    SqlType.TEXT);
            List<Batch> loads = List.of(
                    batches.batch(types, 1 + random.nextInt(seed % 10 == 0 ? 4000 : 200)), batches.batch(types, 70));
            List<List<Value>> expected = loads.stream()
                    .flatMap(load -> RandomBatches.rows(load).stream())
                    .toList();
            List<Value> constants = expected.get(random.nextInt(expected.size()));
            List<Expression> conditions = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                int column = random.nextInt(types.size());
                ComparisonOperator operator = Iterables.get(
                        EnumSet.complementOf(EnumSet.of(ComparisonOperator.NOT_DISTINCT)), random.nextInt(6));
                Value constant = random.nextBoolean()
                        ? constants.get(column)
                        : batches.batch(types, 1).row(0).get(column);
                conditions.add(new Comparison(
                        operator, new ColumnRef(column, types.get(column)), new Constant(constant, types.get(column))));
                expected = expected.stream()
                        .filter(row -> !constant.equals(Value.NULL)
                                && !row.get(column).equals(Value.NULL)
                                && operator.holds(order.compare(List.of(row.get(column)), List.of(constant))))
                        .toList();
            }
            TestTask task = new TestTask(spillFolder);
            PlanNode plan = new Filter(task.table(random.nextBoolean(), types, loads), Expressions.allOf(conditions));
            assertThat(TestTask.bag(task.run(plan, 1 << 30, 100)))
                    .as("seed %d", seed)
                    .isEqualTo(TestTask.bag(expected));
        }
    }

    @Test
    void anErrorOnlyCountsForRowsThatReachIt() {
        TestTask task = new TestTask(spillFolder);
        Batch rows = new Batch(
                List.of(new LongVector(
                        LongStream.range(0, 900).map(row -> row % 3).toArray(), null)),
                900);
        Scan scan = task.table(true, List.of(SqlType.INTEGER), List.of(rows));
        ColumnRef n = new ColumnRef(0, SqlType.INTEGER);
        Expression divides = new Comparison(
                ComparisonOperator.EQUAL, new Call("/", List.of(integer(2), n), SqlType.INTEGER), integer(1));
        Expression guard = new Comparison(ComparisonOperator.NOT_EQUAL, n, integer(0));

        assertThat(task.run(new Filter(scan, new And(List.of(guard, divides))), 1 << 30, 100))
                .hasSize(300)
                .containsOnly(List.of(Value.of(2)));
        assertThatThrownBy(() -> task.run(new Filter(scan, divides), 1 << 30, 100))
                .hasMessage("division by zero");
    }

    private static Expression integer(int value) {
        return new Constant(Value.of(value), SqlType.INTEGER);
    }
}
