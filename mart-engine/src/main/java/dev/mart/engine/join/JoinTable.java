package dev.mart.engine.join;

import com.google.common.base.Suppliers;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Join;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.scan.BlockScan;
import dev.mart.engine.scan.KeyFilter;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.PlainBlock;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A join's right rows, indexed by their keys. Any thread may read it.
public final class JoinTable implements RightSide {
    /// Reads one column at the first `count` of `rows`.
    private interface ColumnReader {
        Vector select(int[] rows, int count);
    }

    private final int size;
    private final List<ColumnReader> columns;
    private final KeyIndex index;
    /// The rows that pass a dimension's filter, or null for all.
    private final long @Nullable [] live;
    private final Supplier<List<PushedFilter>> leftFilters;

    private JoinTable(
            JoinSpec spec,
            int size,
            List<ColumnReader> columns,
            KeyIndex index,
            long @Nullable [] live,
            IntFunction<List<KeyFilter>> integerFilters) {
        this.size = size;
        this.columns = columns;
        this.index = index;
        this.live = live;
        leftFilters = Suppliers.memoize(() -> filtersFor(spec, integerFilters));
    }

    /// Indexes rows that were computed for this query.
    public static JoinTable of(JoinSpec spec, Batch rows) {
        Batch keys = spec.rightKeys(rows);
        List<ColumnReader> columns =
                rows.columns().stream().map(JoinTable::reader).toList();
        return new JoinTable(
                spec,
                rows.size(),
                columns,
                KeyIndex.of(keys, spec.nullSafe()),
                null,
                key -> KeyFilter.among((LongVector) keys.column(key).flatten()));
    }

    /// Uses a dimension's own index, for the rows that pass `filters`. The columns at `ordinals` are the right side's,
    /// and each of its keys must be one of them.
    public static JoinTable of(
            JoinSpec spec, Dimension dimension, List<Integer> ordinals, List<RowFilter> filters, Workspace workspace) {
        List<Integer> keyOrdinals = spec.keys().stream()
                .map(key -> ordinals.get(((ColumnRef) key.right()).index()))
                .toList();
        List<ColumnReader> columns = ordinals.stream()
                .<ColumnReader>map(ordinal ->
                        (rows, count) -> reader(dimension.block(ordinal)).select(rows, count))
                .toList();
        KeyIndex index = dimension.index(keyOrdinals, spec.nullSafe());
        if (filters.isEmpty()) {
            return new JoinTable(
                    spec,
                    dimension.rows(),
                    columns,
                    index,
                    null,
                    key -> List.of(KeyFilter.within(
                            dimension.zone(keyOrdinals.get(key)).bounds())));
        }
        int[] passing = BlockScan.passingRows(dimension, filters, workspace);
        long[] live = new long[dimension.rows() / Long.SIZE + 1];
        for (int row : passing) {
            live[row >>> 6] |= 1L << row;
        }
        return new JoinTable(
                spec,
                dimension.rows(),
                columns,
                index,
                live,
                key -> KeyFilter.among(
                        (LongVector) dimension.block(keyOrdinals.get(key)).select(passing, passing.length)));
    }

    /// The memory that [#of(JoinSpec, Batch)] needs for these rows, with a second copy for their keys.
    static long bytesFor(BatchBuilder rows) {
        return 2 * rows.retainedBytes() + (long) KeyIndex.BYTES_PER_ROW * rows.size();
    }

    private static ColumnReader reader(Block column) {
        return column instanceof PlainBlock plain ? reader(plain.values()) : column::select;
    }

    /// Text is handed on as codes, so that it is grouped and compared once for each right row.
    private static ColumnReader reader(Vector column) {
        return column instanceof TextVector text
                ? (rows, count) -> new DictionaryVector(Arrays.copyOf(rows, count), text)
                : column::select;
    }

    /// How many rows may match.
    public int liveRows() {
        return live == null
                ? size
                : Arrays.stream(live).mapToInt(Long::bitCount).sum();
    }

    /// Row numbers are below this.
    int size() {
        return size;
    }

    KeyIndex index() {
        return index;
    }

    boolean isLive(int row) {
        return live == null || ((live[row >>> 6] >>> row) & 1) != 0;
    }

    /// Turns each row that is not live into [KeyIndex#NO_ROW], with no branch to guess.
    void dropDead(int[] rows) {
        for (int i = 0; live != null && i < rows.length; i++) {
            int row = Math.max(rows[i], 0);
            rows[i] |= (int) ((live[row >>> 6] >>> row) & 1) - 1;
        }
    }

    Vector select(int column, int[] rows, int count) {
        return columns.get(column).select(rows, count);
    }

    Batch select(int[] rows, int count) {
        List<Vector> selected = new ArrayList<>(columns.size());
        for (ColumnReader column : columns) {
            selected.add(column.select(rows, count));
        }
        return new Batch(selected, count);
    }

    /// Filters on left columns that drop only rows with no match.
    List<PushedFilter> leftFilters() {
        return leftFilters.get();
    }

    private List<PushedFilter> filtersFor(JoinSpec spec, IntFunction<List<KeyFilter>> integerFilters) {
        List<PushedFilter> filters = new ArrayList<>();
        for (int i = 0; i < spec.keys().size(); i++) {
            Join.Key key = spec.keys().get(i);
            if (!key.nullSafe() && key.left() instanceof ColumnRef(int column, SqlType type)) {
                if (type.layout() == Layout.LONG) {
                    integerFilters.apply(i).forEach(filter -> filters.add(new PushedFilter(column, filter)));
                } else if (spec.keys().size() == 1) {
                    filters.add(new PushedFilter(column, KeyFilter.matching(this::rowsThatMayMatch)));
                }
            }
        }
        return filters;
    }

    private int[] rowsThatMayMatch(Batch keys) {
        int[] first = index.firstRows(keys);
        boolean unique = index.nextRows() == null;
        return IntStream.range(0, first.length)
                .filter(i -> first[i] != KeyIndex.NO_ROW && (!unique || isLive(first[i])))
                .toArray();
    }
}
