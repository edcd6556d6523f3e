package dev.mart.engine.aligned;

import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.RowIndex;
import dev.mart.engine.vector.Bounds;
import org.jspecify.annotations.Nullable;

/// An [Attribute]'s code for each row of one segment, and the bounds of those codes.
final class AlignedColumn {
    final Codes codes;
    final int rows;
    final Bounds bounds;

    /// Given and taken away by [RowIndexes].
    volatile @Nullable RowIndex index;

    AlignedColumn(Codes codes, int rows, Bounds bounds) {
        this.codes = codes;
        this.rows = rows;
        this.bounds = bounds;
    }

    boolean lacksIndex() {
        return index == null && RowIndex.suits(rows, bounds);
    }
}
