package dev.mart.engine.window;

import com.google.common.math.IntMath;
import java.math.RoundingMode;

/// Aggregates a range of rows whose ends only move forwards, in constant time a row, and without ever subtracting.
///
/// The range is split at `middle`. The rows after it are one running state. For each row before it there is the
/// state from that row to `middle`, so dropping a row is only looking one slot further. When the start passes
/// `middle`, those states are made anew. Only one block of them is kept, and the first of every other block, so the
/// memory used grows with the square root of the span.
final class SlidingFold {
    private final Fold fold;
    private final Span.Cursor frontCursor;
    private final Span.Cursor backCursor;
    private final int blockBits;
    private final int backSlot;
    private final int firstRowSlot;
    private final int firstBlockSlot;
    private int middle;
    private int end;
    private int loadedBlock;

    /// Uses [#slotsFor] of the fold's slots, from `firstSlot`.
    SlidingFold(Fold fold, int firstSlot, Span span) {
        this.fold = fold;
        frontCursor = span.cursor();
        backCursor = span.cursor();
        blockBits = blockBits(span);
        backSlot = firstSlot;
        firstRowSlot = firstSlot + 1;
        firstBlockSlot = firstRowSlot + (1 << blockBits);
        fold.clear(backSlot);
    }

    static int slotsFor(Span span) {
        return 2 + (1 << blockBits(span)) + (span.rows() >> blockBits(span));
    }

    /// Merges the rows from `from` up to `to` into `slot`.
    void mergeInto(int slot, int from, int to) {
        if (from >= to) {
            return;
        }
        if (from >= end) {
            middle = from;
            end = from;
            fold.clear(backSlot);
        } else if (from > middle) {
            middle = end;
            fold.clear(backSlot);
            for (int block = (middle - 1) >> blockBits; block >= from >> blockBits; block--) {
                load(block, from);
            }
        }
        while (end < to) {
            Page page = backCursor.pageOf(end);
            for (int stop = Math.min(to, page.end()); end < stop; end++) {
                fold.add(backSlot, page.columns(), end - page.first());
            }
        }
        if (from < middle) {
            if (from >> blockBits != loadedBlock) {
                load(from >> blockBits, from);
            }
            fold.merge(slot, slotOf(from));
        }
        fold.merge(slot, backSlot);
    }

    /// Makes the states of the block's rows that are not before `from`.
    private void load(int block, int from) {
        int first = Math.max(from, block << blockBits);
        int last = Math.min(middle, (block + 1) << blockBits) - 1;
        for (int row = last; row >= first; row--) {
            Page page = frontCursor.pageOf(row);
            fold.clear(slotOf(row));
            fold.add(slotOf(row), page.columns(), row - page.first());
            if (row + 1 < middle) {
                fold.merge(slotOf(row), row < last ? slotOf(row + 1) : firstBlockSlot + block + 1);
            }
        }
        if (first > from) {
            fold.clear(firstBlockSlot + block);
            fold.merge(firstBlockSlot + block, slotOf(first));
            fold.detach(firstBlockSlot + block);
        }
        loadedBlock = block;
    }

    private int slotOf(int row) {
        return firstRowSlot + (row & ((1 << blockBits) - 1));
    }

    private static int blockBits(Span span) {
        return Math.ceilDiv(IntMath.log2(span.rows(), RoundingMode.CEILING), 2);
    }
}
