package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.sort.Batches;
import dev.mart.engine.spill.SpillFile;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/// Whole partitions in sorted order, with their rows numbered from 0. It keeps its pages in memory while it can,
/// and the rest on disk. One thread uses it at a time.
final class Span implements AutoCloseable {
    /// Spans this short count as batches in flight, which no operator reserves memory for.
    static final int USUAL_BATCHES = 4;

    /// Enough for the few places that functions read at once, such as the row and the two ends of its frame.
    private static final int CACHED_PAGES = 8;

    private final Workspace workspace;
    private final MemoryBudget memory;
    private final SpillFile file;
    private final List<Page> held = new ArrayList<>();
    private final List<Long> filePositions = new ArrayList<>();
    private final List<Integer> firstRows = new ArrayList<>();
    private final SequencedMap<Integer, Page> recent = new LinkedHashMap<>();
    private int rows;

    Span(Workspace workspace) {
        this.workspace = workspace;
        memory = workspace.memory().child();
        file = new SpillFile(workspace.spillFolder(), workspace.spilledBytes()::add);
    }

    /// See [Page#of].
    void append(Batch numbered) {
        if (numbered.size() > Integer.MAX_VALUE / 2 - rows) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED, "a window partition exceeds %d rows", Integer.MAX_VALUE / 2);
        }
        if (!filePositions.isEmpty() || !tryHold(numbered)) {
            filePositions.add(file.bytes());
            file.append(numbered);
        }
        firstRows.add(rows);
        rows += numbered.size();
    }

    int rows() {
        return rows;
    }

    boolean isFull() {
        return rows >= (long) USUAL_BATCHES * workspace.batchRows();
    }

    int pageCount() {
        return firstRows.size();
    }

    Page page(int index) {
        if (index < held.size()) {
            return held.get(index);
        }
        Page page = recent.get(index);
        if (page == null) {
            page = Page.of(
                    firstRows.get(index),
                    file.read(filePositions.get(index - held.size()), file.bytes())
                            .next());
        }
        recent.putLast(index, page);
        if (recent.size() > CACHED_PAGES) {
            recent.pollFirstEntry();
        }
        return page;
    }

    Cursor cursor() {
        return new Cursor();
    }

    /// The values of `column` at `wanted`, which may hold [Vector#NULL_ROW].
    FlatVector gather(int column, int[] wanted) {
        Cursor cursor = cursor();
        VectorBuilder values = VectorBuilder.of(cursor.page.columns()[column].layout(), wanted.length);
        int[] offsets = new int[wanted.length];
        for (int from = 0; ; ) {
            Page page = wanted[from] < 0 ? cursor.page : cursor.pageOf(wanted[from]);
            int count = 0;
            for (; from < wanted.length && (wanted[from] < 0 || cursor.holds(wanted[from])); from++) {
                offsets[count++] = wanted[from] < 0 ? Vector.NULL_ROW : wanted[from] - page.first();
            }
            FlatVector selected = page.columns()[column].select(offsets, count);
            if (count == wanted.length) {
                return selected;
            }
            values.appendAll(selected);
            if (from == wanted.length) {
                return values.build();
            }
        }
    }

    @Override
    public void close() {
        memory.close();
        file.close();
    }

    private boolean tryHold(Batch numbered) {
        Batch kept = isFull() ? Batches.withOwnText(numbered) : numbered;
        boolean fits = !isFull() || memory.tryResize(memory.usedBytes() + kept.retainedBytes());
        if (fits) {
            held.add(Page.of(rows, kept));
        }
        return fits;
    }

    /// Finds the page of a row, at once if it is the page of the last row asked for.
    final class Cursor {
        private Page page = page(0);

        Page pageOf(int row) {
            if (!holds(row)) {
                workspace.checkpoint();
                int found = Collections.binarySearch(firstRows, row);
                page = page(found >= 0 ? found : -found - 2);
            }
            return page;
        }

        private boolean holds(int row) {
            return row >= page.first() && row < page.end();
        }
    }
}
