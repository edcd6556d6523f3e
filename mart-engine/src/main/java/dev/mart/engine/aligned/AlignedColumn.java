package dev.mart.engine.aligned;

import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.RowIndex;
import dev.mart.engine.vector.Bounds;
import org.jspecify.annotations.Nullable;

/// An [Attribute]'s code for each row of one segment, and the bounds of those codes.
final class AlignedColumn {
    private final long dimension;
    final Codes codes;
    final int rows;
    final Bounds bounds;

    /// Given and taken away by [RowIndexes].
    volatile @Nullable RowIndex index;

    AlignedColumn(long dimension, Codes codes, int rows, Bounds bounds) {
        this.dimension = dimension;
        this.codes = codes;
        this.rows = rows;
        this.bounds = bounds;
    }

    /// Whether it was made from the same version of the dimension.
    boolean isOf(Attribute attribute) {
        return dimension == attribute.dimension().serial();
    }

    boolean lacksIndex() {
        return index == null && RowIndex.suits(rows, bounds);
    }
}
