package dev.mart.engine.segment;

import com.google.common.primitives.Booleans;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;

/// What is known of a block without reading it. For integers, and for decimals that all have `scale`, `bounds` holds
/// every unscaled value; for other values it is [Bounds#ALL].
public record Zone(Bounds bounds, int scale, boolean hasNulls) {
    public static final Zone UNKNOWN = new Zone(Bounds.ALL, 0, true);

    static Zone of(FlatVector values) {
        boolean[] nulls = values.nulls();
        boolean hasNulls = nulls != null && Booleans.contains(nulls, true);
        return switch (values) {
            case LongVector integers -> new Zone(Bounds.of(integers.values(), nulls), 0, hasNulls);
            case DecimalVector decimals -> new Zone(Bounds.of(decimals.unscaled(), nulls), decimals.scale(), hasNulls);
            case DoubleVector _, BigDecimalVector _, TextVector _, IntervalVector _ ->
                new Zone(Bounds.ALL, 0, hasNulls);
        };
    }

    static Zone of(Coding.Distances numbers) {
        return new Zone(numbers.bounds(), numbers.scale(), numbers.hasNulls());
    }

    public boolean isBounded() {
        return bounds.min() != Long.MIN_VALUE || bounds.max() != Long.MAX_VALUE;
    }
}
