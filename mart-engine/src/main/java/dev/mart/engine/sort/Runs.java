package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.SpillFile;
import dev.mart.engine.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;

/// The rows of one sort, and its memory. They stay unsorted in memory until that runs out, and then go to disk as
/// a sorted run.
final class Runs implements AutoCloseable {
    /// A run is written in about this many blocks, so that the memory which held it can merge many like it.
    private static final int BLOCKS_PER_RUN = 64;
    private static final int MIN_BLOCK_ROWS = 64;
    private static final int MIN_MERGE_WIDTH = 16;

    private final List<SqlType> types;
    private final List<Sort.Key> keys;
    private final RowRange wanted;
    private final Workspace workspace;
    private final MemoryBudget memory;
    private final Queue<Batch> held = new ArrayDeque<>();
    private final Queue<Iterator<Batch>> written = new ArrayDeque<>();
    private final List<SpillFile> files = new ArrayList<>();
    private long heldBytes;

    /// The most rows that were in memory when it ran out.
    private long capacityRows;

    Runs(List<SqlType> types, List<Sort.Key> keys, RowRange wanted, Workspace workspace) {
        this.types = types;
        this.keys = keys;
        this.wanted = wanted;
        this.workspace = workspace;
        memory = workspace.memory().child();
        startFile();
    }

    /// Takes memory, or gives it back if `bytes` is negative.
    synchronized boolean tryReserve(long bytes) {
        return memory.tryResize(memory.usedBytes() + bytes);
    }

    synchronized void add(Batch chunk, boolean memoryRanOut) {
        if (chunk.size() == 0) {
            return;
        }
        held.add(chunk);
        long bytes = chunk.retainedBytes() + (long) RangeSort.SCRATCH_BYTES_PER_ROW * chunk.size();
        if (!memoryRanOut && tryReserve(bytes)) {
            heldBytes += bytes;
        } else {
            writeRun();
        }
    }

    /// The wanted rows in order. Some later rows may follow them.
    synchronized Iterator<Batch> sorted() {
        if (written.isEmpty()) {
            return new RangeSort(types, keys, wanted, workspace.batchRows(), workspace).sort(held);
        }
        writeRun();
        // A merge holds two blocks of each run on each lane.
        int width = Math.clamp(capacityRows / (2L * workspace.lanes() * blockRows()), MIN_MERGE_WIDTH, Short.MAX_VALUE);
        while (written.size() > width) {
            mergeOnDisk(width);
        }
        return Batches.skip(
                Merge.of(List.copyOf(written), types, keys, workspace.batchRows(), workspace), wanted.start());
    }

    @Override
    public synchronized void close() {
        memory.close();
        files.forEach(SpillFile::close);
    }

    private void writeRun() {
        capacityRows = Math.max(capacityRows, Batches.rows(held));
        write(new RangeSort(types, keys, new RowRange(0, wanted.end()), blockRows(), workspace).sort(held));
        memory.release(heldBytes);
        heldBytes = 0;
    }

    /// One pass that merges runs `width` at a time, into a new file, until few enough are left or all were merged.
    private void mergeOnDisk(int width) {
        int oldFiles = files.size();
        startFile();
        int oldRuns = written.size();
        while (oldRuns > 0 && written.size() > width) {
            int count = Math.min(oldRuns, Math.min(width, written.size() - width + 1));
            write(Merge.of(
                    Stream.generate(written::remove).limit(count).toList(), types, keys, blockRows(), workspace));
            oldRuns -= count;
        }
        if (oldRuns == 0) {
            files.subList(0, oldFiles).forEach(SpillFile::close);
        }
    }

    private void startFile() {
        files.add(new SpillFile(workspace.spillFolder(), workspace.spilledBytes()::add));
    }

    private void write(Iterator<Batch> run) {
        SpillFile file = files.getLast();
        long start = file.bytes();
        while (run.hasNext()) {
            workspace.checkpoint();
            file.append(run.next());
        }
        written.add(file.read(start, file.bytes()));
    }

    private int blockRows() {
        return Math.clamp(
                capacityRows / BLOCKS_PER_RUN, Math.min(MIN_BLOCK_ROWS, workspace.batchRows()), workspace.batchRows());
    }
}
