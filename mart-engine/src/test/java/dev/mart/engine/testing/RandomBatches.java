package dev.mart.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Seeded columns of every layout and form, rich in NULLs, duplicates and extreme values.
public final class RandomBatches {
    /// One type for each layout.
    public static final List<SqlType> TYPES =
            List.of(SqlType.BIGINT, SqlType.DOUBLE, SqlType.NUMERIC, SqlType.TEXT, SqlType.INTERVAL);

    private static final double[] ODD_DOUBLES = {
        0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
    };
    private static final List<String> SYLLABLES = List.of("", "a", "b", "\1", "é", "語", "abcdefg", "Customer#0000000");

    private final Random random;

    public RandomBatches(Random random) {
        this.random = random;
    }

    public List<SqlType> types(int count) {
        return Stream.generate(() -> TYPES.get(random.nextInt(TYPES.size())))
                .limit(count)
                .toList();
    }

    public Batch batch(List<SqlType> types, int rows) {
        return new Batch(types.stream().map(type -> vector(type.layout(), rows)).toList(), rows);
    }

    /// Keys over the first `count` columns.
    public List<Sort.Key> keys(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Sort.Key(i, random.nextBoolean(), random.nextBoolean()))
                .toList();
    }

    public static List<List<Value>> rows(Batch batch) {
        return IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
    }

    /// The order of boxed rows, written without the engine's help.
    public static Comparator<List<Value>> plainOrder(List<Sort.Key> keys) {
        Comparator<List<Value>> order = (_, _) -> 0;
        for (Sort.Key key : keys) {
            order = order.thenComparing(row -> row.get(key.column()), (left, right) -> {
                if (left.equals(Value.NULL) || right.equals(Value.NULL)) {
                    int nullsLast = Boolean.compare(left.equals(Value.NULL), right.equals(Value.NULL));
                    return key.nullsFirst() ? -nullsLast : nullsLast;
                }
                return key.descending() ? compare(right, left) : compare(left, right);
            });
        }
        return order;
    }

    private static int compare(Value left, Value right) {
        return switch (left) {
            case Value.Float64(double number) -> Double.compare(number + 0.0, ((Value.Float64) right).value() + 0.0);
            case Value.Text(String text) ->
                Arrays.compareUnsigned(
                        text.getBytes(UTF_8), ((Value.Text) right).value().getBytes(UTF_8));
            default -> magnitude(left).compareTo(magnitude(right));
        };
    }

    private static BigDecimal magnitude(Value value) {
        return switch (value) {
            case Value.Int64(long number) -> BigDecimal.valueOf(number);
            case Value.Interval(int months, int days, long micros) ->
                BigDecimal.valueOf((months * 30L + days) * IntervalVector.MICROS_PER_DAY + micros);
            default -> ((Value.Decimal) value).value();
        };
    }

    private Vector vector(Layout layout, int rows) {
        int bits = 1 + random.nextInt(random.nextBoolean() ? 4 : Long.SIZE);
        boolean odd = random.nextBoolean();
        double nullShare = random.nextBoolean() ? 0 : random.nextDouble();
        int entries = random.nextInt(4) == 0 ? 1 + random.nextInt(2 * rows + 1) : rows;
        FlatVector flat = FlatVector.of(
                layout,
                Stream.generate(() -> random.nextDouble() < nullShare ? Value.NULL : value(layout, bits, odd))
                        .limit(entries)
                        .toList());
        return entries == rows
                ? flat
                : new DictionaryVector(
                        random.ints(rows, Vector.NULL_ROW, entries).toArray(), flat);
    }

    private Value value(Layout layout, int bits, boolean odd) {
        long number = random.nextLong() >> (Long.SIZE - bits);
        return switch (layout) {
            case LONG -> Value.of(odd && random.nextInt(20) == 0 ? Long.MIN_VALUE - random.nextInt(2) : number);
            case DOUBLE ->
                Value.of(odd && random.nextBoolean() ? ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)] : number / 7.0);
            case DECIMAL ->
                Value.of(
                        odd
                                ? BigDecimal.valueOf(number, random.nextInt(3)).pow(1 + random.nextInt(3))
                                : BigDecimal.valueOf(number, 2));
            case TEXT ->
                Value.of(Stream.generate(() -> SYLLABLES.get(random.nextInt(SYLLABLES.size())))
                        .limit(random.nextInt(2 + bits / 8))
                        .collect(Collectors.joining()));
            case INTERVAL ->
                new Value.Interval(
                        random.nextInt(2), 30 * random.nextInt(-1, 2), number % 5 * IntervalVector.MICROS_PER_DAY / 2);
        };
    }
}
