package dev.mart.engine.segment;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows held as a block for each column: a segment, or a whole dimension. Any thread may read them.
public interface Blocks {
    int rows();

    /// Costs less than [#block], which may have to read the disk.
    Zone zone(int column);

    Block block(int column);

    /// A bit for each row that no query may see, or null if there is none. It may end before the rows do.
    default long @Nullable [] deletedRows() {
        return null;
    }

    /// The `columns` of the first `count` of `rows`.
    default Batch select(List<Integer> columns, int[] rows, int count) {
        List<Vector> selected = new ArrayList<>(columns.size());
        for (int column : columns) {
            selected.add(block(column).select(rows, count));
        }
        return new Batch(selected, count);
    }
}
