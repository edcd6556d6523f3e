package dev.mart.engine.expression;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.engine.function.Arguments;
import dev.mart.engine.function.CompactDecimals;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.ValueOrder;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Compares two operands. Numbers are brought to plain `long`s where they can be, and then go through one of two
/// branch-free loops.
record ComparisonNode(ComparisonOperator operator, List<Node> operands) implements Node {
    @Override
    public Vector evaluate(Selection rows) {
        Arguments sides = Node.arguments(operands, rows);
        boolean[] nulls = operator == ComparisonOperator.NOT_DISTINCT ? null : sides.nulls();
        return Positions.toBooleans(where(sides, true), rows.size(), nulls);
    }

    @Override
    public int[] where(Selection rows, boolean outcome) {
        return where(Node.arguments(operands, rows), outcome);
    }

    private int[] where(Arguments sides, boolean outcome) {
        int[] positions = new int[sides.rows()];
        boolean[] nulls = sides.nulls();
        if (operator == ComparisonOperator.NOT_DISTINCT && nulls != null) {
            return Positions.withoutNulls(positions, compareWithNulls(sides, nulls, outcome, positions), null);
        }
        long[] left = asLongs(sides.get(0), sides.get(1));
        long[] right = asLongs(sides.get(1), sides.get(0));
        int flip = outcome ? 0 : 1;
        int count = left == null || right == null
                ? compareValues(sides, outcome, positions)
                : switch (operator) {
                    case EQUAL, NOT_DISTINCT -> equal(left, right, flip, positions);
                    case NOT_EQUAL -> equal(left, right, 1 - flip, positions);
                    case LESS -> less(left, right, flip, positions);
                    case GREATER -> less(right, left, flip, positions);
                    case LESS_OR_EQUAL -> less(right, left, 1 - flip, positions);
                    case GREATER_OR_EQUAL -> less(left, right, 1 - flip, positions);
                };
        return Positions.withoutNulls(positions, count, nulls);
    }

    /// Numbers that are ordered among those of the `other` side as the values are, or null if there are none such.
    private static long @Nullable [] asLongs(FlatVector values, FlatVector other) {
        return switch (values) {
            case LongVector longs -> longs.values();
            case DecimalVector compact
            when other instanceof DecimalVector them ->
                CompactDecimals.widen(compact, Math.max(compact.scale(), them.scale()));
            case DoubleVector doubles -> {
                long[] ordered = new long[doubles.size()];
                Arrays.setAll(ordered, i -> DoubleVector.orderedBits(doubles.values()[i]));
                yield ordered;
            }
            default -> null;
        };
    }

    private static int equal(long[] left, long[] right, int flip, int[] positions) {
        int leftMask = mask(left);
        int rightMask = mask(right);
        int count = 0;
        for (int i = 0; i < positions.length; i++) {
            long difference = left[i & leftMask] ^ right[i & rightMask];
            positions[count] = i;
            count += (int) (~(difference | -difference) >>> (Long.SIZE - 1)) ^ flip;
        }
        return count;
    }

    private static int less(long[] left, long[] right, int flip, int[] positions) {
        int leftMask = mask(left);
        int rightMask = mask(right);
        int count = 0;
        for (int i = 0; i < positions.length; i++) {
            long a = left[i & leftMask];
            long b = right[i & rightMask];
            // The sign of half the difference, which cannot overflow.
            long half = (a >> 1) - (b >> 1) - (~a & b & 1);
            positions[count] = i;
            count += (int) (half >>> (Long.SIZE - 1)) ^ flip;
        }
        return count;
    }

    private static int mask(long[] values) {
        return values.length == 1 ? 0 : -1;
    }

    private int compareValues(Arguments sides, boolean outcome, int[] positions) {
        FlatVector left = sides.get(0);
        FlatVector right = sides.get(1);
        int leftMask = sides.mask(0);
        int rightMask = sides.mask(1);
        int[] advanceBySign = new int[3];
        Arrays.setAll(advanceBySign, index -> operator.holds(index - 1) == outcome ? 1 : 0);
        int count = 0;
        for (int i = 0; i < positions.length; i++) {
            positions[count] = i;
            count += advanceBySign[Integer.signum(ValueOrder.compare(left, i & leftMask, right, i & rightMask)) + 1];
        }
        return count;
    }

    private static int compareWithNulls(Arguments sides, boolean[] eitherNull, boolean outcome, int[] positions) {
        int count = 0;
        for (int i = 0; i < positions.length; i++) {
            int left = i & sides.mask(0);
            int right = i & sides.mask(1);
            boolean same = eitherNull[i]
                    ? sides.get(0).isNull(left) && sides.get(1).isNull(right)
                    : ValueOrder.compare(sides.get(0), left, sides.get(1), right) == 0;
            positions[count] = i;
            count += same == outcome ? 1 : 0;
        }
        return count;
    }
}
