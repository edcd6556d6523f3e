package dev.mart.engine.window;

import com.google.common.collect.Iterables;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Window functions by their definitions, over one sorted partition of rows that hold integers and text.
record PlainWindow(List<List<Value>> rows, Sort.Key order) {
    Value compute(WindowCall call, int row) {
        List<Value> frame = IntStream.range(0, rows.size())
                .filter(other -> isInFrame(call.frame(), row, other))
                .mapToObj(other -> call.arguments().isEmpty()
                        ? Value.TRUE
                        : rows.get(other).get(call.arguments().getFirst()))
                .toList();
        return switch (call) {
            case WindowCall.Aggregated aggregated ->
                aggregate(
                        aggregated.call().kind(),
                        frame.stream()
                                .filter(value -> !value.equals(Value.NULL))
                                .toList());
            case WindowCall.Positional positional ->
                switch (positional.kind()) {
                    case ROW_NUMBER -> Value.of(row + 1);
                    case RANK -> Value.of(count(other -> compare(other, row) < 0) + 1);
                    case DENSE_RANK -> Value.of(group(row));
                    case PERCENT_RANK ->
                        Value.of(
                                rows.size() == 1
                                        ? 0
                                        : (double) count(other -> compare(other, row) < 0) / (rows.size() - 1));
                    case CUME_DIST -> Value.of((double) count(other -> compare(other, row) <= 0) / rows.size());
                    // Dealing the rows out in turn gives each bucket its size.
                    case NTILE ->
                        Value.of(IntStream.range(0, rows.size())
                                .mapToLong(
                                        i -> 1 + i % number(0, call.arguments().getFirst()))
                                .sorted()
                                .toArray()[row]);
                    case LAG -> shifted(call.arguments(), row, -1);
                    case LEAD -> shifted(call.arguments(), row, 1);
                    case FIRST_VALUE -> Iterables.getFirst(frame, Value.NULL);
                    case LAST_VALUE -> Iterables.getLast(frame, Value.NULL);
                    case NTH_VALUE ->
                        Iterables.get(frame, (int) number(row, call.arguments().get(1)) - 1, Value.NULL);
                };
        };
    }

    private static Value aggregate(AggregateCall.Kind kind, List<Value> values) {
        if (values.isEmpty() || kind == AggregateCall.Kind.COUNT) {
            return kind == AggregateCall.Kind.COUNT ? Value.of(values.size()) : Value.NULL;
        }
        if (kind == AggregateCall.Kind.STRING_AGG) {
            // Each value is also its own delimiter.
            List<String> texts =
                    values.stream().map(value -> ((Value.Text) value).value()).toList();
            return Value.of(texts.stream()
                    .map(text -> text + text)
                    .collect(Collectors.joining())
                    .substring(texts.getFirst().length()));
        }
        Stream<BigDecimal> numbers = values.stream().map(value -> BigDecimal.valueOf(((Value.Int64) value).value()));
        return switch (kind) {
            case MIN -> Value.of(numbers.reduce(BigDecimal::min).orElseThrow().longValue());
            case MAX -> Value.of(numbers.reduce(BigDecimal::max).orElseThrow().longValue());
            default -> Value.of(numbers.reduce(BigDecimal::add).orElseThrow());
        };
    }

    private Value shifted(List<Integer> arguments, int row, int direction) {
        long other = row + direction * number(row, arguments.get(1));
        return other >= 0 && other < rows.size()
                ? rows.get((int) other).get(arguments.get(0))
                : rows.get(row).get(arguments.get(2));
    }

    private boolean isInFrame(Frame frame, int row, int other) {
        boolean excluded = switch (frame.exclusion()) {
            case NO_OTHERS -> false;
            case CURRENT_ROW -> other == row;
            case GROUP -> compare(other, row) == 0;
            case TIES -> other != row && compare(other, row) == 0;
        };
        long distance = switch (frame.unit()) {
            case ROWS -> other - row;
            case GROUPS -> group(other) - group(row);
            case RANGE ->
                key(row).equals(Value.NULL) || key(other).equals(Value.NULL)
                        ? (long) Integer.signum(compare(other, row)) * Integer.MAX_VALUE
                        : (number(other, order.column()) - number(row, order.column())) * (order.descending() ? -1 : 1);
        };
        // An offset from NULL reaches its peers and no further.
        int scale = frame.unit() == Frame.Unit.RANGE && key(row).equals(Value.NULL) ? 0 : 1;
        return !excluded
                && distance >= distanceOf(frame.start(), Long.MIN_VALUE, scale)
                && distance <= distanceOf(frame.end(), Long.MAX_VALUE, scale);
    }

    private static long distanceOf(Frame.Bound bound, long unbounded, int scale) {
        return switch (bound) {
            case Frame.Unbounded _ -> unbounded;
            case Frame.CurrentRow _ -> 0;
            case Frame.Offset offset ->
                ((Value.Int64) ((Expression.Constant) offset.amount()).value()).value()
                        * (offset.following() ? scale : -scale);
        };
    }

    private long group(int row) {
        long group = 1;
        for (int i = 1; i <= row; i++) {
            group += key(i).equals(key(i - 1)) ? 0 : 1;
        }
        return group;
    }

    private long count(IntPredicate counted) {
        return IntStream.range(0, rows.size()).filter(counted).count();
    }

    private int compare(int left, int right) {
        return key(left).equals(key(right)) ? 0 : Integer.compare(left, right);
    }

    private Value key(int row) {
        return rows.get(row).get(order.column());
    }

    private long number(int row, int column) {
        return ((Value.Int64) rows.get(row).get(column)).value();
    }
}
