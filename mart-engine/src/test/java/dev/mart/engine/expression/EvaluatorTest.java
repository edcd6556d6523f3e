package dev.mart.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.Parameter;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Coercions;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final Expression NUMBER = new ColumnRef(0, SqlType.INTEGER);
    private static final Expression DAY = new ColumnRef(0, SqlType.DATE);
    private static final FlatVector ENTRIES = new LongVector(new long[] {0, 2, 5}, null);

    @Test
    void aDictionaryIsComputedOnceForAllItsBatches() {
        Evaluator evaluator =
                Evaluator.of(new Coalesce(List.of(call("*", NUMBER, integer(3)), integer(-1)), SqlType.INTEGER));
        assertThat(evaluator.evaluate(coded(1, 2))).isInstanceOf(FlatVector.class);

        DictionaryVector second = (DictionaryVector) evaluator.evaluate(coded(2, Vector.NULL_ROW));
        DictionaryVector third = (DictionaryVector) evaluator.evaluate(coded(1));
        assertThat(third.dictionary()).isSameAs(second.dictionary());
        assertThat(((LongVector) second.flatten()).values()).containsExactly(15, -1);
    }

    @Test
    void anEntryFailsOnlyWhenARowHasIt() {
        Evaluator evaluator = Evaluator.of(call("/", integer(10), NUMBER));
        assertThat(((LongVector) evaluator.evaluate(coded(1, 2, 1, 2, 1)).flatten()).values())
                .containsExactly(5, 2, 5, 2, 5);
        assertThatThrownBy(() -> evaluator.evaluate(coded(1, 0))).hasMessage("division by zero");
    }

    @Test
    void theSlotOfANullRowRaisesNothing() {
        Batch batch =
                new Batch(List.of(new LongVector(new long[] {Long.MAX_VALUE, 4}, new boolean[] {true, false})), 2);
        Vector squares = Evaluator.of(call("*", NUMBER, NUMBER)).evaluate(batch);
        assertThat(List.of(squares.valueAt(0), squares.valueAt(1))).containsExactly(Value.NULL, Value.of(16));
    }

    @Test
    void foldingRaisesOnlyTheErrorsThatEveryRowWouldMeet() {
        Expression failing = call("/", integer(1), new Parameter(0, SqlType.INTEGER));
        List<Value> zero = List.of(Value.of(0));
        assertThatThrownBy(() -> ConstantFolder.fold(failing, zero)).hasMessage("division by zero");

        Expression guarded = ConstantFolder.fold(new Coalesce(List.of(NUMBER, failing), SqlType.INTEGER), zero);
        assertThat(Evaluator.of(guarded).evaluate(coded(1)).valueAt(0)).isEqualTo(Value.of(2));
        assertThatThrownBy(() -> Evaluator.of(guarded).evaluate(coded(Vector.NULL_ROW)))
                .hasMessage("division by zero");
    }

    @Test
    void foldingLeavesAPlainColumnForZoneMaps() {
        Expression expected =
                new Comparison(ComparisonOperator.LESS_OR_EQUAL, DAY, literal("1998-09-02", SqlType.DATE));
        for (SqlType type : List.of(SqlType.TIMESTAMP, SqlType.TIMESTAMPTZ)) {
            Expression widened = Coercions.cast(DAY, type, false, ZoneOffset.UTC);
            Expression condition =
                    new Comparison(ComparisonOperator.GREATER, literal("1998-09-02 12:00", type), widened);
            assertThat(ConstantFolder.fold(condition, List.of())).isEqualTo(expected);
        }
    }

    private static Batch coded(int... codes) {
        return new Batch(List.of(new DictionaryVector(codes, ENTRIES)), codes.length);
    }

    private static Expression call(String operator, Expression left, Expression right) {
        return new Call(operator, List.of(left, right), SqlType.INTEGER);
    }

    private static Expression integer(int value) {
        return new Constant(Value.of(value), SqlType.INTEGER);
    }

    private static Expression literal(String text, SqlType type) {
        return new Constant(TextInput.parse(type, text), type);
    }
}
