package dev.mart.engine.scan;

import com.google.common.collect.Range;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// What a join knows of the keys that can match, for a scan below it to drop rows early. It may pass rows that have no
/// match, and a scan may ignore it, even for only some of the rows that have one key.
public final class KeyFilter {
    private final IntFunction<RowFilter> onColumn;
    private final Function<Batch, int[]> keptRows;

    private KeyFilter(IntFunction<RowFilter> onColumn, Function<Batch, int[]> keptRows) {
        this.onColumn = onColumn;
        this.keptRows = keptRows;
    }

    /// Integers within `bounds`.
    public static KeyFilter within(Bounds bounds) {
        return new KeyFilter(column -> new KeyRangeFilter(column, bounds), new KeySlice(0, bounds, false)::trueRows);
    }

    /// Exact numbers or times within a `range` that may narrow at any moment. All pass while it is unbounded.
    public static KeyFilter narrowing(Supplier<Range<BigDecimal>> range, boolean passesNulls) {
        return new KeyFilter(
                column -> new NarrowingFilter(column, range, passesNulls),
                new NarrowingFilter(0, range, passesNulls)::trueRows);
    }

    /// Filters for the integers in `keys`.
    public static List<KeyFilter> among(LongVector keys) {
        Bounds bounds = Bounds.of(keys.values(), keys.nulls());
        BitFilter members = KeySetFilter.members(keys, bounds);
        return List.of(
                within(bounds),
                new KeyFilter(column -> new KeySetFilter(column, members), new KeySetFilter(0, members)::trueRows));
    }

    /// The values that `trueRows` lists, given a batch of one column.
    public static KeyFilter matching(Function<Batch, int[]> trueRows) {
        return new KeyFilter(
                column -> new PredicateFilter(List.of(column), trueRows, RowFilter.Role.OPTIONAL, true), trueRows);
    }

    /// The filter that does this to a table's column.
    public RowFilter on(int column) {
        return onColumn.apply(column);
    }

    /// The rows whose value in `column` no scan has dropped a row for.
    public Batch keepWhole(Batch rows, int column) {
        return rows.keep(keptRows.apply(rows.project(List.of(column))));
    }
}
