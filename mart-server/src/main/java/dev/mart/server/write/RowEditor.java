package dev.mart.server.write;

import dev.mart.common.catalog.Table;
import dev.mart.common.message.RowIds;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// The deletes and inserts of one statement that changes rows. Keys are checked at its end, so that rows may swap
/// them. One thread uses it at a time.
public final class RowEditor implements AutoCloseable {
    private final TableWriter writer;
    private final RowPlaces places;
    private final DeletedRows deleted;
    private final @Nullable KeyCheck keys;

    /// `read` is the version that the statement's row ids come from. `keys` is null if none can come or go.
    RowEditor(TableWriter writer, Table read, @Nullable KeyCheck keys, MemoryBudget memory) {
        this.writer = writer;
        this.keys = keys;
        places = new RowPlaces(read);
        deleted = new DeletedRows(memory);
    }

    /// Deletes rows, given as their ids and, if keys may change, their primary keys. Returns the places of those that
    /// the statement had not deleted before.
    public int[] delete(Vector rowIds, Batch oldKeys) {
        long[] ids = ((LongVector) rowIds.flatten()).values();
        boolean[] fresh = new boolean[ids.length];
        BitSet bitmap = null;
        long segmentStart = -1;
        for (int i = 0; i < ids.length; i++) {
            int row = RowIds.row(ids[i]);
            if (bitmap == null || ids[i] - row != segmentStart) {
                segmentStart = ids[i] - row;
                bitmap = deleted.of(places.segmentOf(ids[i]));
            }
            fresh[i] = deleted.set(bitmap, row);
        }
        int[] rows = Rows.where(fresh, true);
        if (keys != null && rows.length > 0) {
            keys.remove(oldKeys.keep(rows));
        }
        return rows;
    }

    public void insert(Batch rows) {
        if (rows.size() > 0) {
            Constraints.checkNotNull(writer.table(), rows);
            if (keys != null) {
                keys.addForLater(rows.project(writer.table().primaryKey()));
            }
            writer.appendChecked(rows);
        }
    }

    /// Follows the statement's last row. Unless it returns, the transaction must be rolled back.
    public void finish() {
        if (!deleted.isEmpty()) {
            writer.delete(deleted);
        }
        writer.finishStatement();
    }

    @Override
    public void close() {
        deleted.close();
    }
}
