package dev.mart.engine.sort;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Sorts rows that are all in memory, with no merge. It divides them into [Ranges] of the first word in which they
/// differ, again if need be, until a pile fits the processor's cache. Each lane then sorts one pile, as its rows are
/// asked for. A pile that has no wanted row is dropped unsorted.
final class RangeSort {
    /// The size of a pile to aim for, and of the chunks in which rows are divided.
    static final int BATCHES_PER_CHUNK = 16;

    /// What dividing takes for each row.
    static final int SCRATCH_BYTES_PER_ROW = Integer.BYTES;

    private static final int MAX_CHUNKS_PER_PILE = 3;

    /// With more, a chunk would give each range too few rows to be worth a batch.
    private static final int MAX_RANGES = 256;

    private final List<SqlType> types;
    private final List<Sort.Key> keys;
    private final RowRange wanted;
    private final int blockRows;
    private final Workspace workspace;
    private final int chunkRows;
    private final Deque<Pile> piles = new ArrayDeque<>();

    /// The rows that will have `places` in the result. They agree on all before word `depth` of key number `key`.
    private record Pile(Queue<Batch> batches, RowRange places, int key, int depth) {}

    RangeSort(List<SqlType> types, List<Sort.Key> keys, RowRange wanted, int blockRows, Workspace workspace) {
        this.types = types;
        this.keys = keys;
        this.wanted = wanted;
        this.blockRows = blockRows;
        this.workspace = workspace;
        chunkRows = BATCHES_PER_CHUNK * workspace.batchRows();
    }

    /// Empties `batches`, and gives the wanted rows in order. Some later rows may follow them.
    Iterator<Batch> sort(Queue<Batch> batches) {
        Pile all = new Pile(batches, new RowRange(0, Batches.rows(batches)), 0, 0);
        if (all.places().overlaps(wanted)) {
            piles.add(all);
        }
        return Iterators.concat(new AbstractIterator<Iterator<Batch>>() {
            @Override
            protected @Nullable Iterator<Batch> computeNext() {
                if (piles.isEmpty()) {
                    return endOfData();
                }
                long unwanted = wanted.start() - piles.getFirst().places().start();
                return Batches.skip(isSmall(piles.getFirst()) ? sortSmallPiles() : takeApart(piles.pop()), unwanted);
            }
        });
    }

    private boolean isSmall(Pile pile) {
        return pile.places().size() <= (long) MAX_CHUNKS_PER_PILE * chunkRows;
    }

    private Iterator<Batch> sortSmallPiles() {
        List<Pile> small = new ArrayList<>();
        while (small.size() < workspace.lanes() && !piles.isEmpty() && isSmall(piles.getFirst())) {
            small.add(piles.pop());
        }
        return Iterables.concat(Lanes.map(
                        small.size(), workspace, i -> sorted(take(small.get(i).batches(), Long.MAX_VALUE))))
                .iterator();
    }

    /// Leaves smaller piles in place of `pile`. If no word can divide it, gives its rows in order instead.
    private Iterator<Batch> takeApart(Pile pile) {
        List<Batch> chunks = new ArrayList<>();
        while (!pile.batches().isEmpty()) {
            workspace.checkpoint();
            chunks.add(take(pile.batches(), chunkRows));
        }
        for (int key = pile.key(), depth = pile.depth(); key < keys.size(); ) {
            workspace.checkpoint();
            Word word = new Word(keys.get(key), depth);
            if (!word.isComparableIn(chunks)) {
                return merge(chunks);
            }
            if (word.variesIn(chunks)) {
                int ranges = Math.clamp(pile.places().size() / chunkRows, 2, MAX_RANGES);
                divide(chunks, new Ranges(word, chunks, ranges), pile.places().start(), key, depth);
                return Collections.emptyIterator();
            }
            depth = word.continuesIn(chunks) ? depth + 1 : 0;
            key += depth == 0 ? 1 : 0;
        }
        return Iterators.concat(Iterators.transform(
                chunks.iterator(),
                chunk -> Batches.sorted(chunk, List.of(), blockRows).iterator()));
    }

    private void divide(List<Batch> chunks, Ranges ranges, long start, int key, int depth) {
        List<int[][]> rows = Lanes.map(chunks.size(), workspace, i -> ranges.divide(chunks.get(i)));
        SequencedMap<Integer, RowRange> places = new LinkedHashMap<>();
        long next = start;
        for (int range = 0; range < ranges.count(); range++) {
            long first = next;
            for (int[][] ofChunk : rows) {
                next += ofChunk[range].length;
            }
            if (new RowRange(first, next).overlaps(wanted)) {
                places.put(range, new RowRange(first, next));
            }
        }
        List<Batch[]> pieces =
                Lanes.map(chunks.size(), workspace, i -> cut(release(chunks, i), rows.get(i), places.keySet()));
        places.reversed()
                .forEach((range, place) -> piles.push(new Pile(
                        pieces.stream()
                                .map(ofChunk -> ofChunk[range])
                                .filter(Objects::nonNull)
                                .collect(Collectors.toCollection(ArrayDeque::new)),
                        place,
                        key,
                        depth)));
    }

    private static Batch[] cut(Batch chunk, int[][] rows, Set<Integer> ranges) {
        Batch[] pieces = new Batch[rows.length];
        for (int range : ranges) {
            if (rows[range].length > 0) {
                pieces[range] = Batches.withOwnText(chunk.select(rows[range], rows[range].length));
            }
        }
        return pieces;
    }

    private Iterator<Batch> merge(List<Batch> chunks) {
        return Merge.of(
                Lanes.map(
                        chunks.size(),
                        workspace,
                        i -> sorted(release(chunks, i)).iterator()),
                types,
                keys,
                blockRows,
                workspace);
    }

    private List<Batch> sorted(Batch batch) {
        return Batches.sorted(batch, keys, blockRows);
    }

    /// Removes batches until they have `rows` rows or none is left, and joins them.
    private Batch take(Queue<Batch> batches, long rows) {
        List<Batch> taken = new ArrayList<>();
        for (long left = rows;
                left > 0 && !batches.isEmpty();
                left -= taken.getLast().size()) {
            taken.add(batches.remove());
        }
        return Batches.concat(taken, types);
    }

    /// Takes a chunk out of the list, so that its rows are not held twice once they have been copied.
    private static Batch release(List<Batch> chunks, int index) {
        return chunks.set(index, new Batch(List.of(), 0));
    }
}
