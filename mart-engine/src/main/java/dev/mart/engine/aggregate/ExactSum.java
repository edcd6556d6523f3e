package dev.mart.engine.aggregate;

import com.google.common.primitives.Booleans;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Sums integers or decimals without loss. Each total is a 64-bit part at one scale, and a rare `BigDecimal` for what
/// overflowed it or came at another scale.
final class ExactSum implements Accumulator {
    private static final int BYTES_PER_REST = 120;

    private final int column;
    private final TypeKind result;
    private long[] sums = new long[0];
    /// Whether a group's 64-bit part has had a value.
    private final FilledGroups started;
    private int scale = -1;

    /// How much any total can still grow or shrink without overflowing. While there is enough, no addition is checked.
    private long headroom = Long.MAX_VALUE;

    private int[] codes = new int[0];
    private final Map<Integer, BigDecimal> rests = new HashMap<>();

    ExactSum(int column, TypeKind result, FilledGroups started) {
        this.started = started;
        this.column = column;
        this.result = result;
    }

    @Override
    public void grow(int groups) {
        started.grow(groups);
        if (groups > sums.length) {
            sums = Arrays.copyOf(sums, Accumulator.grownLength(sums.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        if (input.column(column) instanceof CodedVector coded && addCodes(groups, coded)) {
            return;
        }
        FlatVector values = input.column(column).flatten();
        if (values instanceof LongVector integers) {
            scale = 0;
            add(groups, integers.values(), integers.nulls());
        } else if (values instanceof DecimalVector decimals && takesScaleOf(decimals)) {
            add(groups, decimals.unscaled(), decimals.nulls());
        } else {
            boolean[] noneFits = new boolean[groups.length];
            Arrays.fill(noneFits, true);
            started.add(groups, noneFits);
            for (int i = 0; i < groups.length; i++) {
                if (!values.isNull(i)) {
                    rests.merge(groups[i], BigDecimalVector.decimalAt(values, i), BigDecimal::add);
                }
            }
        }
    }

    private boolean takesScaleOf(DecimalVector decimals) {
        boolean[] nulls = decimals.nulls();
        if (scale < 0 && (nulls == null || Booleans.contains(nulls, false))) {
            scale = decimals.scale();
        }
        return scale == decimals.scale();
    }

    private void add(int[] groups, long[] values, boolean @Nullable [] nulls) {
        started.add(groups, nulls);
        if (nulls == null && takeHeadroom(values.length, Bounds.magnitude(values))) {
            addUnchecked(groups, values);
            return;
        }
        headroom = 0;
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            long value = nulls == null ? values[i] : values[i] & (Nulls.bit(nulls[i]) - 1L);
            long before = sums[group];
            long after = before + value;
            if (((before ^ after) & (value ^ after)) < 0) {
                rests.merge(group, BigDecimal.valueOf(before, scale), BigDecimal::add);
                after = value;
            }
            sums[group] = after;
        }
    }

    private void addUnchecked(int[] groups, long[] values) {
        long[] totals = sums;
        if (totals.length == 1) {
            long sum = 0;
            for (long value : values) {
                sum += value;
            }
            totals[0] += sum;
            return;
        }
        for (int i = 0; i < groups.length; i++) {
            totals[groups[i]] += values[i];
        }
    }

    /// Adds numbers without decoding them, unless they need the checks. Returns whether it did.
    private boolean addCodes(int[] groups, CodedVector column) {
        Coding.Distances numbers = Accumulator.numbersOf(column);
        if (numbers == null
                || groups.length == 0
                || (scale >= 0 && scale != numbers.scale())
                || !takeHeadroom(
                        groups.length,
                        Bounds.magnitude(
                                numbers.bounds().min(), numbers.bounds().max()))) {
            return false;
        }
        scale = numbers.scale();
        started.add(groups, null);
        if (codes.length < groups.length) {
            codes = new int[groups.length];
        }
        column.readCodes(codes);
        addUnchecked(groups, numbers.base(), codes);
        return true;
    }

    private void addUnchecked(int[] groups, long base, int[] distances) {
        long[] totals = sums;
        if (totals.length == 1) {
            long sum = base * groups.length;
            for (int i = 0; i < groups.length; i++) {
                sum += distances[i];
            }
            totals[0] += sum;
            return;
        }
        for (int i = 0; i < groups.length; i++) {
            totals[groups[i]] += base + distances[i];
        }
    }

    /// Returns whether there was room for `count` values of a [Bounds#magnitude].
    private boolean takeHeadroom(int count, long magnitude) {
        if (sums.length == 1) {
            headroom = Long.MAX_VALUE - Bounds.magnitude(sums);
        }
        if (magnitude >= headroom / Math.max(count, 1)) {
            return false;
        }
        headroom -= count * (magnitude + 1);
        return true;
    }

    @Override
    public Vector results(int from, int to) {
        if (!rests.isEmpty()) {
            return FlatVector.of(
                    result.layout(),
                    IntStream.range(from, to).mapToObj(this::total).toList());
        }
        long[] totals = Arrays.copyOfRange(sums, from, to);
        boolean[] nulls = started.nulls(from, to);
        return result == TypeKind.DECIMAL
                ? new DecimalVector(totals, Math.max(scale, 0), nulls)
                : new LongVector(totals, nulls);
    }

    private Value total(int group) {
        BigDecimal total = rests.get(group);
        if (started.has(group)) {
            total = BigDecimal.valueOf(sums[group], scale).add(total == null ? BigDecimal.ZERO : total);
        }
        if (total == null) {
            return Value.NULL;
        }
        if (result == TypeKind.DECIMAL) {
            return Value.of(total);
        }
        if (total.toBigInteger().bitLength() >= Long.SIZE) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range");
        }
        return Value.of(total.longValue());
    }

    @Override
    public long retainedBytes() {
        return (Long.BYTES + 1L) * sums.length + (long) BYTES_PER_REST * rests.size();
    }
}
