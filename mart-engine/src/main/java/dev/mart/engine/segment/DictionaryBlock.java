package dev.mart.engine.segment;

import com.google.common.primitives.Ints;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Layout;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.sort.Sorting;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Text that repeats, as places in a list of its distinct values. NULL is an entry like any other. The list is
/// sorted, so a range of values is a range of codes.
public record DictionaryBlock(Codes codes, FlatVector entries) implements CodedBlock {
    private static final int MAX_RANGE_TO_LIST = 1 << 20;

    /// Empty if over half the values are distinct, or nearly all of the first eighth are.
    static Optional<DictionaryBlock> of(TextVector text) {
        int size = text.size();
        KeyTable distinct = new KeyTable(List.of(Layout.TEXT));
        int[] ids = new int[size];
        for (int from = 0; from < size; from += Batch.TARGET_ROWS) {
            int to = Math.min(size, from + Batch.TARGET_ROWS);
            int[] found = distinct.insert(new Batch(List.of(text), size).slice(from, to));
            System.arraycopy(found, 0, ids, from, found.length);
            if (distinct.size() > size / 2 || (to > size / 8 && distinct.size() > to - to / 32)) {
                return Optional.empty();
            }
        }
        return Optional.of(sorted(distinct, ids));
    }

    /// The `rows` rows of several texts in turn, under one dictionary. A piece that has a dictionary of its own is
    /// hashed once for each entry, not for each row. Empty if those might be over half of the rows.
    public static Optional<DictionaryBlock> merge(List<Vector> pieces, int rows) {
        long entries = pieces.stream()
                .mapToLong(piece -> piece instanceof DictionaryVector coded
                        ? coded.dictionary().size()
                        : piece.size())
                .sum();
        return rows == 0 || entries > rows / 2 ? Optional.empty() : Optional.of(of(pieces, rows));
    }

    private static DictionaryBlock of(List<Vector> pieces, int rows) {
        KeyTable distinct = new KeyTable(List.of(Layout.TEXT));
        int[] ids = new int[rows];
        int row = 0;
        for (Vector piece : pieces) {
            System.arraycopy(idsOf(piece, distinct), 0, ids, row, piece.size());
            row += piece.size();
        }
        return sorted(distinct, ids);
    }

    /// An entry that no row has stays out of `distinct`.
    private static int[] idsOf(Vector piece, KeyTable distinct) {
        if (!(piece instanceof DictionaryVector(int[] codes, FlatVector entries))) {
            return distinct.insert(new Batch(List.of(piece), piece.size()));
        }
        boolean[] inUse = new boolean[entries.size()];
        for (int code : codes) {
            inUse[code] = true;
        }
        int[] used = Rows.where(inUse, true);
        int[] found = idsOf(entries.select(used, used.length), distinct);
        int[] idOfCode = new int[entries.size()];
        for (int i = 0; i < used.length; i++) {
            idOfCode[used[i]] = found[i];
        }
        return Rows.gather(idOfCode, codes, codes.length, Vector.NULL_ROW);
    }

    /// Overwrites `ids`, which are each row's in `distinct`.
    private static DictionaryBlock sorted(KeyTable distinct, int[] ids) {
        Batch unsorted = distinct.keys(0, distinct.size());
        int[] order = Sorting.order(unsorted, List.of(new Sort.Key(0, false, false)));
        int[] codeOfId = new int[order.length];
        for (int code = 0; code < order.length; code++) {
            codeOfId[order[code]] = code;
        }
        for (int row = 0; row < ids.length; row++) {
            ids[row] = codeOfId[ids[row]];
        }
        FlatVector entries = unsorted.column(0).select(order, order.length).flatten();
        return new DictionaryBlock(Codes.of(ids, entries.size() - 1), entries);
    }

    /// A block's first `rows` rows with an entry for each value in use, and a last one that is NULL and that no row
    /// has. Empty if that takes over `maxEntries` entries, or if the block is neither coded nor text.
    public static Optional<DictionaryBlock> withSpareNull(Block block, int rows, int maxEntries) {
        return switch (block) {
            case DictionaryBlock(Codes codes, FlatVector entries) -> compacted(codes, entries, rows, maxEntries);
            case RangeBlock range
            when range.codeCount() <= MAX_RANGE_TO_LIST -> compacted(range.codes(), range.entries(), rows, maxEntries);
            case PlainBlock plain
            when plain.values() instanceof TextVector text && rows > 0 && rows < maxEntries ->
                withSpareNull(of(List.of(text), rows), rows, maxEntries);
            case RangeBlock _, PlainBlock _ -> Optional.empty();
        };
    }

    private static Optional<DictionaryBlock> compacted(Codes codes, FlatVector entries, int rows, int maxEntries) {
        int[] old = new int[rows];
        codes.copy(0, rows, old);
        boolean[] inUse = new boolean[entries.size()];
        for (int code : old) {
            inUse[code] = true;
        }
        int[] kept = Ints.concat(Rows.where(inUse, true), new int[] {Vector.NULL_ROW});
        if (kept.length > maxEntries) {
            return Optional.empty();
        }
        int[] renumbered = new int[entries.size()];
        for (int code = 0; code < kept.length - 1; code++) {
            renumbered[kept[code]] = code;
        }
        int[] compact = Arrays.stream(old).map(code -> renumbered[code]).toArray();
        return Optional.of(new DictionaryBlock(Codes.of(compact, kept.length - 1), entries.select(kept, kept.length)));
    }

    @Override
    public Coding coding() {
        return new Coding.Entries(entries);
    }

    @Override
    public Vector slice(int from, int to) {
        int[] sliced = new int[to - from];
        codes.copy(from, sliced.length, sliced);
        return new DictionaryVector(sliced, entries);
    }

    @Override
    public Vector select(int[] rows, int count) {
        return new DictionaryVector(codes.select(rows, count), entries);
    }

    @Override
    public Zone zone() {
        return Zone.of(entries);
    }

    @Override
    public long retainedBytes() {
        return codes.retainedBytes() + entries.retainedBytes();
    }
}
