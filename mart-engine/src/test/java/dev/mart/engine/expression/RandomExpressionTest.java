package dev.mart.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Functions;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Random expressions over every form of vector, against [PlainEvaluator].
class RandomExpressionTest {
    private static final List<SqlType> TYPES = RandomBatches.TYPES;

    private final Random random = new Random();
    private final RandomBatches batches = new RandomBatches(random);

    @Test
    void agreesWithPlainEvaluationBeforeAndAfterFolding() {
        int overflows = 0;
        for (int seed = 0; seed < 5000; seed++) {
            random.setSeed(seed);
            Batch batch = batches.batch(TYPES, random.nextInt(40));
            Expression expression = random.nextBoolean() ? condition(3) : value(pick(TYPES), 3);
            String context = "seed " + seed;
            List<Value> expected;
            try {
                expected = RandomBatches.rows(batch).stream()
                        .map(row -> new PlainEvaluator(row).evaluate(expression))
                        .toList();
            } catch (ArithmeticException _) {
                overflows += fails(expression, batch) ? 1 : 0;
                assertThat(Functions.canFail(expression)).as(context).isTrue();
                continue;
            }
            check(expression, batch, expected, context);
            if (batch.size() > 0) {
                check(ConstantFolder.fold(expression, List.of()), batch, expected, context + ", folded");
            }
        }
        assertThat(overflows).isPositive();
    }

    private static void check(Expression expression, Batch batch, List<Value> expected, String context) {
        Evaluator evaluator = Evaluator.of(expression);
        // Later rounds find the dictionaries remembered.
        for (int round = 0; round < 3; round++) {
            Vector actual = evaluator.evaluate(batch);
            assertThat(IntStream.range(0, actual.size())
                            .mapToObj(actual::valueAt)
                            .toList())
                    .as(context)
                    .isEqualTo(expected);
            if (expression.type().equals(SqlType.BOOLEAN)) {
                assertThat(evaluator.trueRows(batch))
                        .as(context)
                        .isEqualTo(IntStream.range(0, batch.size())
                                .filter(row -> expected.get(row).equals(Value.TRUE))
                                .toArray());
            }
        }
    }

    /// An overflow may be spared only where SQL leaves the order of evaluation open, which is inside IN.
    private static boolean fails(Expression expression, Batch batch) {
        if (Expressions.anyMatch(expression, In.class::isInstance)) {
            return false;
        }
        assertThatThrownBy(() -> Evaluator.of(expression).evaluate(batch)).hasMessage("bigint out of range");
        return true;
    }

    private Expression condition(int depth) {
        SqlType type = pick(TYPES);
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0, 1 -> new Comparison(pick(List.of(ComparisonOperator.values())), value(type, depth), value(type, 0));
            case 2 -> new In(value(type, depth), List.of(constant(type), constant(type), value(type, 0)));
            case 3 -> new And(List.of(condition(depth - 1), condition(depth - 1), condition(0)));
            case 4 -> new Or(List.of(condition(depth - 1), condition(depth - 1)));
            case 5 -> new Not(condition(depth - 1));
            default -> new IsNull(random.nextBoolean() ? condition(depth - 1) : value(type, depth - 1));
        };
    }

    private Expression value(SqlType type, int depth) {
        boolean exact = type.equals(SqlType.BIGINT) || type.equals(SqlType.NUMERIC);
        return switch (random.nextInt(depth == 0 ? 3 : exact ? 9 : 5)) {
            case 0 -> constant(type);
            case 1 -> new ColumnRef(TYPES.indexOf(type), type);
            case 2 ->
                type.equals(SqlType.NUMERIC)
                        ? new Cast(value(SqlType.BIGINT, 0), type, false)
                        : new ColumnRef(TYPES.indexOf(type), type);
            case 3 ->
                new Case(
                        List.of(
                                new When(condition(depth - 1), value(type, depth - 1)),
                                new When(condition(0), value(type, 0))),
                        value(type, depth - 1),
                        type);
            case 4 -> new Coalesce(List.of(value(type, depth - 1), value(type, depth - 1), value(type, 0)), type);
            default ->
                new Call(pick(List.of("+", "-", "*")), List.of(value(type, depth - 1), value(type, depth - 1)), type);
        };
    }

    private Expression constant(SqlType type) {
        return new Constant(batches.batch(List.of(type), 1).row(0).getFirst(), type);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
