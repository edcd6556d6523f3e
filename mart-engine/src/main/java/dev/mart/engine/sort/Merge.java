package dev.mart.engine.sort;

import com.google.common.collect.AbstractIterator;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Merges sorted runs a stretch at a time, without comparing row by row. It reads blocks in the order in which they
/// will be needed, cuts off all rows that nothing unread can precede, and radix sorts those. Stretches do not
/// overlap, so each lane sorts one.
final class Merge extends AbstractIterator<Batch> {
    private static final int MIN_BLOCKS_PER_STRETCH = 16;

    private final List<SqlType> types;
    private final List<Sort.Key> keys;
    private final int blockRows;
    private final Workspace workspace;
    private final PriorityQueue<Cursor> byLastRow =
            new PriorityQueue<>((a, b) -> a.keys.compare(a.lastRow(), b.keys, b.lastRow()));
    private final Queue<Batch> ready = new ArrayDeque<>();

    private Merge(
            List<Iterator<Batch>> runs, List<SqlType> types, List<Sort.Key> keys, int blockRows, Workspace workspace) {
        this.blockRows = blockRows;
        this.types = types;
        this.keys = keys;
        this.workspace = workspace;
        runs.forEach(this::readBlock);
    }

    /// The rows of all `runs` in order, at most `blockRows` at a time.
    static Iterator<Batch> of(
            List<Iterator<Batch>> runs, List<SqlType> types, List<Sort.Key> keys, int blockRows, Workspace workspace) {
        return runs.size() == 1 ? runs.getFirst() : new Merge(runs, types, keys, blockRows, workspace);
    }

    @Override
    protected @Nullable Batch computeNext() {
        if (ready.isEmpty()) {
            List<List<Piece>> stretches = new ArrayList<>();
            while (stretches.size() < workspace.lanes() && !byLastRow.isEmpty()) {
                stretches.add(cutStretch());
            }
            Lanes.map(stretches.size(), workspace, i -> sort(stretches.get(i))).forEach(ready::addAll);
        }
        return ready.isEmpty() ? endOfData() : ready.remove();
    }

    private List<Piece> cutStretch() {
        List<Piece> pieces = new ArrayList<>();
        int blocks = Math.max(byLastRow.size(), MIN_BLOCKS_PER_STRETCH);
        Cursor bound;
        do {
            bound = byLastRow.remove();
            pieces.add(bound.take(bound.block.size()));
            readBlock(bound.rest);
        } while (pieces.size() < blocks && !byLastRow.isEmpty());
        for (Cursor cursor : byLastRow) {
            pieces.add(cursor.take(cursor.firstAfter(bound)));
        }
        return pieces;
    }

    private void readBlock(Iterator<Batch> run) {
        if (run.hasNext()) {
            byLastRow.add(new Cursor(run.next(), run, keys));
        }
    }

    private List<Batch> sort(List<Piece> pieces) {
        List<Batch> rows = pieces.stream()
                .map(piece -> piece.block().slice(piece.from(), piece.to()))
                .toList();
        return Batches.sorted(Batches.concat(rows, types), keys, blockRows);
    }

    private record Piece(Batch block, int from, int to) {}

    /// The block of a run that is in memory, and how much of it has been taken.
    private static final class Cursor {
        final Batch block;
        final Iterator<Batch> rest;
        final SortKeys keys;
        private int taken;

        Cursor(Batch block, Iterator<Batch> rest, List<Sort.Key> keys) {
            this.block = block;
            this.rest = rest;
            this.keys = new SortKeys(block, keys);
        }

        int lastRow() {
            return block.size() - 1;
        }

        Piece take(int end) {
            Piece piece = new Piece(block, taken, end);
            taken = end;
            return piece;
        }

        /// The first row not yet taken that sorts after the last row of `bound`.
        int firstAfter(Cursor bound) {
            int low = taken;
            for (int high = block.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (keys.compare(middle, bound.keys, bound.lastRow()) <= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }
    }
}
