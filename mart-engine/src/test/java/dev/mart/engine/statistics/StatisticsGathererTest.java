package dev.mart.engine.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Repeats;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsGathererTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 40, 300, 20_000, 400_000})
    void countsDistinctValuesAcrossOverlappingBatches(int count) {
        List<ColumnStatistics> merged = ColumnStatistics.merge(gather(0, count / 2 + 1), gather(count / 3, count));
        assertThat(merged)
                .hasSize(3)
                .allSatisfy(column -> assertThat(column.distinct()).isCloseTo(count, withinPercentage(25)));
        assertThat(merged.get(0).max()).isEqualTo((count - 1) * 32.0);
        assertThat(merged.get(1).max()).isEqualTo((count - 1) / 100.0);
    }

    @Test
    void rangesLeaveOutNullsAndValuesThatAreNotFinite() {
        ColumnStatistics numbers = ofDoubles(
                Value.of(Double.NaN), Value.of(2.5), Value.NULL, Value.of(Double.NEGATIVE_INFINITY), Value.of(4.0));
        ColumnStatistics merged = ofDoubles(Value.NULL).plus(numbers);
        assertThat(merged.nulls()).isEqualTo(2);
        assertThat(merged.min()).isEqualTo(2.5);
        assertThat(merged.max()).isEqualTo(4.0);
    }

    @Test
    void repeatedValuesAreMeasuredAsIfOneByOne() {
        List<Batch> batches = Stream.of(50, 5000)
                .map(rows -> new Batch(
                        List.of(
                                column(Layout.LONG, 0, rows, n -> Value.of(n % 50 * 2L - 7)),
                                Repeats.fold(column(Layout.TEXT, 0, rows, n -> Value.of("x".repeat(n % 50))))),
                        rows))
                .toList();
        assertThat(batches.getLast().column(1)).isInstanceOf(DictionaryVector.class);
        List<ColumnStatistics> once = StatisticsGatherer.gather(batches.getFirst());
        assertThat(StatisticsGatherer.gather(batches.getLast()))
                .isEqualTo(Collections.nCopies(100, once).stream()
                        .reduce(ColumnStatistics::merge)
                        .orElseThrow());
        Vector halfNull = Repeats.fold(column(Layout.TEXT, 0, 5000, n -> n % 2 == 0 ? Value.NULL : Value.of("")));
        assertThat(StatisticsGatherer.gather(new Batch(List.of(halfNull), 5000))
                        .getFirst()
                        .nulls())
                .isEqualTo(2500);
    }

    @Test
    void sketchesAreAStoredFormat() {
        assertThat(gather(0, 1000).stream().map(column -> column.sketch().substring(0, 16)))
                .containsExactly("4746866435234345", "3345524533732333", "2534643635584437");
    }

    private static ColumnStatistics ofDoubles(Value... values) {
        return StatisticsGatherer.gather(
                        new Batch(List.of(FlatVector.of(Layout.DOUBLE, List.of(values))), values.length))
                .getFirst();
    }

    private static List<ColumnStatistics> gather(int from, int to) {
        return StatisticsGatherer.gather(new Batch(
                List.of(
                        column(Layout.LONG, from, to, n -> Value.of(n * 32L)),
                        column(Layout.DECIMAL, from, to, n -> Value.of(BigDecimal.valueOf(n, 2))),
                        column(Layout.TEXT, from, to, n -> Value.of("Customer#" + n))),
                to - from));
    }

    private static FlatVector column(Layout layout, int from, int to, IntFunction<Value> value) {
        return FlatVector.of(layout, IntStream.range(from, to).mapToObj(value).toList());
    }
}
