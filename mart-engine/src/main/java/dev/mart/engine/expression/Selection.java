package dev.mart.engine.expression;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.List;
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

    /// The same rows with only the columns at `indexes`.
    Selection project(List<Integer> indexes) {
        return new Selection(batch.project(indexes), rows);
    }

    Batch gathered() {
        return rows == null ? batch : batch.select(rows, rows.length);
    }

    /// A column that is the only one is sure to be read, and perhaps often, so it is gathered once.
    Selection gatheredIfSingle() {
        return batch.columns().size() == 1 ? all(gathered()) : this;
    }

    /// The rows at some ascending positions.
    Selection at(int[] positions) {
        return positions.length == size()
                ? this
                : new Selection(batch, rows == null ? positions : Positions.pick(rows, positions));
    }
}
