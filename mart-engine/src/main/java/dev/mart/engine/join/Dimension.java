package dev.mart.engine.join;

import com.google.common.base.Suppliers;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.DictionaryBlock;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.segment.Zone;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// One version of a dimension table, held for all queries. A column is decoded, with one dictionary for all its rows,
/// when it is first used, and so is an index built. Every node numbers the rows alike.
public final class Dimension implements Blocks {
    private record IndexKey(List<Integer> columns, List<Boolean> nullSafe) {}

    private static final AtomicLong SERIALS = new AtomicLong();

    private final long serial = SERIALS.incrementAndGet();
    private final int rows;
    private final List<Supplier<Block>> columns;
    private final List<Supplier<Optional<DictionaryBlock>>> smallDictionaries;
    private final Map<IndexKey, Supplier<KeyIndex>> indexes = new ConcurrentHashMap<>();
    private final AtomicLong retainedBytes = new AtomicLong();

    /// The segments must be in the same order on every node. Their deleted rows are left out.
    public Dimension(List<SqlType> types, List<Segment> segments) {
        long total = segments.stream()
                .mapToLong(
                        segment -> segment.deletedRows() == null ? segment.rows() : Segments.liveRows(segment).length)
                .sum();
        if (total > 1 << 28) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a dimension table of %d rows is too large to hold on one node",
                    total);
        }
        rows = (int) total;
        columns = IntStream.range(0, types.size())
                .<Supplier<Block>>mapToObj(
                        column -> Suppliers.memoize(() -> decode(segments, column, types.get(column))))
                .toList();
        smallDictionaries = IntStream.range(0, types.size())
                .<Supplier<Optional<DictionaryBlock>>>mapToObj(column -> Suppliers.memoize(() -> compact(column)))
                .toList();
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public Zone zone(int column) {
        return block(column).zone();
    }

    @Override
    public Block block(int column) {
        return columns.get(column).get();
    }

    /// For each row of `keys`, whether some row has it in the columns at `keyOrdinals`.
    public boolean[] contains(List<Integer> keyOrdinals, Batch keys) {
        int[] found = firstRows(keyOrdinals, keys);
        boolean[] present = new boolean[found.length];
        for (int i = 0; i < found.length; i++) {
            present[i] = found[i] != KeyIndex.NO_ROW;
        }
        return present;
    }

    /// For each row of `keys`, the first row that has it in the columns at `keyOrdinals`, or [Vector#NULL_ROW].
    public int[] firstRows(List<Integer> keyOrdinals, Batch keys) {
        return index(keyOrdinals).firstRows(keys);
    }

    public boolean isUniqueOn(List<Integer> keyOrdinals) {
        return index(keyOrdinals).nextRows() == null;
    }

    /// The column with codes of at most two bytes, and a spare last entry that is NULL.
    public Optional<DictionaryBlock> smallDictionary(int column) {
        return smallDictionaries.get(column).get();
    }

    /// No other dimension or version in this process has the same.
    public long serial() {
        return serial;
    }

    /// It grows as columns and indexes come into use.
    public long retainedBytes() {
        return retainedBytes.get();
    }

    private KeyIndex index(List<Integer> keyOrdinals) {
        return index(keyOrdinals, Collections.nCopies(keyOrdinals.size(), false));
    }

    KeyIndex index(List<Integer> keyOrdinals, List<Boolean> nullSafe) {
        return indexes.computeIfAbsent(new IndexKey(keyOrdinals, nullSafe), key -> Suppliers.memoize(() -> build(key)))
                .get();
    }

    private KeyIndex build(IndexKey key) {
        KeyIndex index = KeyIndex.of(Segments.read(this, key.columns()), key.nullSafe());
        retainedBytes.addAndGet(index.retainedBytes());
        return index;
    }

    private Optional<DictionaryBlock> compact(int column) {
        Optional<DictionaryBlock> dictionary = DictionaryBlock.withSpareNull(block(column), rows, 1 << Short.SIZE);
        retainedBytes.addAndGet(dictionary.map(Block::retainedBytes).orElse(0L));
        return dictionary;
    }

    private Block decode(List<Segment> segments, int column, SqlType type) {
        List<Vector> pieces =
                segments.stream().map(segment -> liveValues(segment, column)).toList();
        Optional<DictionaryBlock> merged =
                type.layout() == Layout.TEXT ? DictionaryBlock.merge(pieces, rows) : Optional.empty();
        Block block = merged.isPresent() ? merged.get() : encode(pieces, type.layout());
        retainedBytes.addAndGet(block.retainedBytes());
        return block;
    }

    private Block encode(List<Vector> pieces, Layout layout) {
        VectorBuilder values = VectorBuilder.of(layout, rows);
        pieces.forEach(values::appendAll);
        return Block.of(values.build());
    }

    private static Vector liveValues(Segment segment, int column) {
        if (segment.deletedRows() == null) {
            return segment.block(column).slice(0, segment.rows());
        }
        int[] live = Segments.liveRows(segment);
        return segment.block(column).select(live, live.length);
    }
}
