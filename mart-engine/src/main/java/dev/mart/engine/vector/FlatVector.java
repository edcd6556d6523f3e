package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A vector with a slot for each row. A NULL row's slot is safe to read, but what it holds means nothing.
public sealed interface FlatVector extends Vector
        permits LongVector, DoubleVector, DecimalVector, BigDecimalVector, TextVector, IntervalVector {
    /// Which rows are NULL, or `null` if none is.
    boolean @Nullable [] nulls();

    @Override
    FlatVector select(int[] rows, int count);

    @Override
    default boolean isNull(int row) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[row];
    }

    @Override
    default FlatVector flatten() {
        return this;
    }

    /// A vector of `size` rows that all hold `value`.
    static FlatVector repeat(Layout layout, Value value, int size) {
        return of(layout, List.of(value)).select(new int[size], size);
    }

    static FlatVector of(Layout layout, List<Value> values) {
        VectorBuilder builder = VectorBuilder.of(layout, values.size());
        values.forEach(builder::append);
        return builder.build();
    }
}
