package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/// Sorts any number of rows within the workspace's memory. Each lane collects what it is given into chunks for
/// [Runs]. If only the first rows are wanted, those that cannot be among them are dropped as early as possible.
public final class Sorter implements AutoCloseable {
    /// For a longer result, few rows would fail a [Cutoff] to pay for the sorts that find it.
    private static final int MAX_BATCHES_FOR_CUTOFF = 128;

    private final List<SqlType> types;
    private final List<Sort.Key> keys;
    private final long limit;
    private final int chunkRows;
    private final Cutoff cutoff;
    private final Runs runs;
    private final LongAdder rowsTaken = new LongAdder();

    /// For all the rows.
    public Sorter(List<SqlType> types, List<Sort.Key> keys, Workspace workspace) {
        this(types, keys, RowRange.ALL, new Cutoff(keys), workspace);
    }

    Sorter(List<SqlType> types, List<Sort.Key> keys, RowRange wanted, Cutoff cutoff, Workspace workspace) {
        this.types = types;
        this.keys = keys;
        limit = wanted.end();
        chunkRows = limit < (long) MAX_BATCHES_FOR_CUTOFF * workspace.batchRows()
                ? (int) (2 * limit + workspace.batchRows() / 2)
                : RangeSort.BATCHES_PER_CHUNK * workspace.batchRows();
        this.cutoff = cutoff;
        runs = new Runs(types, keys, wanted, workspace);
    }

    /// Takes the rows of one lane.
    public Sink newSink() {
        return new Lane();
    }

    public long rows() {
        return rowsTaken.sum();
    }

    /// The wanted rows in order, and perhaps some later ones, in batches of flat vectors. Call it once, after every
    /// sink has finished.
    public Iterator<Batch> sorted() {
        return runs.sorted();
    }

    @Override
    public void close() {
        runs.close();
    }

    private final class Lane implements Sink {
        private BatchBuilder chunk = new BatchBuilder(types);
        private long reservedBytes;

        @Override
        public boolean accept(Batch batch) {
            rowsTaken.add(batch.size());
            Batch rows = cutoff.rowsBefore(batch);
            int room = Math.min(rows.size(), chunkRows - chunk.size());
            // A chunk that is filled exactly needs no trimming.
            add(rows.slice(0, room));
            if (room < rows.size()) {
                add(rows.slice(room, rows.size()));
            }
            return true;
        }

        @Override
        public void finish() {
            runs.add(takeChunk(0), false);
        }

        private void add(Batch rows) {
            chunk.append(rows);
            // Sorting needs a second copy, and scratch space.
            boolean fits = resize(2 * chunk.retainedBytes() + (long) Sorting.SCRATCH_BYTES_PER_ROW * chunk.size());
            if (fits && chunk.size() < chunkRows) {
                return;
            }
            boolean halves = chunk.size() / 2 >= limit;
            Batch taken = takeChunk(fits ? chunkRows : 0);
            if (halves) {
                chunk.append(taken);
            } else {
                runs.add(taken, !fits);
            }
        }

        private Batch takeChunk(int nextCapacity) {
            Batch rows = chunk.build();
            chunk = new BatchBuilder(types, nextCapacity);
            if (rows.size() >= limit) {
                rows = rows.select(Sorting.order(rows, keys), (int) limit);
                cutoff.lowerTo(rows.slice(rows.size() - 1, rows.size()));
            }
            resize(0);
            return rows;
        }

        private boolean resize(long bytes) {
            boolean granted = runs.tryReserve(bytes - reservedBytes);
            reservedBytes = granted ? bytes : reservedBytes;
            return granted;
        }
    }
}
