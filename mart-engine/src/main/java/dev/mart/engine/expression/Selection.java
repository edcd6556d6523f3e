package dev.mart.engine.expression;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The rows of a batch that have reached some part of an expression: those listed in order, or all if `rows` is null.
/// A *position* is an index into them.
record Selection(Batch batch, int @Nullable [] rows) {
    static Selection all(Batch batch) {
        return new Selection(batch, null);
    }

    int size() {
        return rows == null ? batch.size() : rows.length;
    }

    Vector column(int index) {
        return rows == null ? batch.column(index) : batch.column(index).select(rows, rows.length);
    }

    /// The rows at some ascending positions.
    Selection at(int[] positions) {
        return positions.length == size()
                ? this
                : new Selection(batch, rows == null ? positions : Positions.pick(rows, positions));
    }
}
