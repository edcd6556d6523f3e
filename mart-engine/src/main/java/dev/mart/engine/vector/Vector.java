package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;

/// The values of one column for a run of rows. It does not know its SQL type, only that type's layout.
public sealed interface Vector permits FlatVector, CodedVector {
    /// In a list of rows or dictionary codes, stands for a NULL value.
    int NULL_ROW = -1;

    int size();

    Layout layout();

    boolean isNull(int row);

    /// Boxes one value: not for loops over rows.
    Value valueAt(int row);

    /// The values at the first `count` of `rows`, which may repeat and may hold [#NULL_ROW].
    Vector select(int[] rows, int count);

    FlatVector flatten();

    /// The memory that holding this vector keeps in use.
    long retainedBytes();
}
