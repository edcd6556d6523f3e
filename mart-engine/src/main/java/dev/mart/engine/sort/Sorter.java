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

/// Sorts any number of rows within the workspace's memory. Each lane sorts what it is given into runs, which are
/// then merged. With a limit, rows that cannot be among the first `limit` are dropped as early as possible.
public final class Sorter implements AutoCloseable {
    public static final long ALL_ROWS = Long.MAX_VALUE;

    /// Few enough that a run's random accesses mostly stay in the processor's cache.
    private static final int BATCHES_PER_RUN = 128;

    private final List<SqlType> types;
    private final List<Sort.Key> keys;
    private final long limit;
    private final long runRows;
    private final Cutoff cutoff;
    private final Runs runs;
    private final LongAdder rowsTaken = new LongAdder();

    public Sorter(List<SqlType> types, List<Sort.Key> keys, long limit, Workspace workspace) {
        this.types = types;
        this.keys = keys;
        this.limit = limit;
        long fullRun = (long) BATCHES_PER_RUN * workspace.batchRows();
        runRows = limit < fullRun ? 2 * limit + workspace.batchRows() / 2 : fullRun;
        cutoff = new Cutoff(keys);
        runs = new Runs(types, keys, workspace);
    }

    /// Takes the rows of one lane.
    public Sink newSink() {
        return new Lane();
    }

    public long rows() {
        return rowsTaken.sum();
    }

    /// The rows in order, in batches of flat vectors. Call it once, after every sink has finished.
    public Iterator<Batch> sorted() {
        return runs.merged();
    }

    @Override
    public void close() {
        runs.close();
    }

    private final class Lane implements Sink {
        private BatchBuilder unsorted = new BatchBuilder(types);
        private long reservedBytes;

        @Override
        public boolean accept(Batch batch) {
            rowsTaken.add(batch.size());
            unsorted.append(cutoff.rowsBefore(batch));
            // Sorting needs a second copy, and scratch space.
            boolean fits =
                    resize(2 * unsorted.retainedBytes() + (long) Sorting.SCRATCH_BYTES_PER_ROW * unsorted.size());
            if (fits && unsorted.size() < runRows) {
                return true;
            }
            boolean halves = unsorted.size() / 2 >= limit;
            Batch run = sortRun();
            if (halves) {
                unsorted.append(run);
            } else {
                runs.add(run, !fits);
            }
            return true;
        }

        @Override
        public void finish() {
            runs.add(sortRun(), false);
        }

        private Batch sortRun() {
            Batch rows = unsorted.build();
            unsorted = new BatchBuilder(types);
            Batch run = rows.select(Sorting.order(rows, keys), (int) Math.min(rows.size(), limit));
            if (run.size() == limit) {
                cutoff.lowerTo(run.slice(run.size() - 1, run.size()));
            }
            resize(0);
            return run;
        }

        private boolean resize(long bytes) {
            boolean granted = runs.tryReserve(bytes - reservedBytes);
            reservedBytes = granted ? bytes : reservedBytes;
            return granted;
        }
    }
}
