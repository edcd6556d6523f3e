package dev.mart.engine.scan;

import com.google.common.collect.Range;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// What a join knows of the keys that can match, for a scan below it to drop rows early. It may pass rows that have no
/// match, and a scan may ignore it.
public interface KeyFilter {
    /// The filter that does this to a table's column.
    RowFilter on(int column);

    /// Integers within `bounds`.
    static KeyFilter within(Bounds bounds) {
        return column -> new KeyRangeFilter(column, bounds);
    }

    /// Exact numbers or times within a `range` that may narrow at any moment. All pass while it is unbounded.
    static KeyFilter narrowing(Supplier<Range<BigDecimal>> range, boolean passesNulls) {
        return column -> new NarrowingFilter(column, range, passesNulls);
    }

    /// Filters for the integers in `keys`.
    static List<KeyFilter> among(LongVector keys) {
        Bounds bounds = Bounds.of(keys.values(), keys.nulls());
        BitFilter members = KeySetFilter.members(keys, bounds);
        return List.of(within(bounds), column -> new KeySetFilter(column, members));
    }

    /// The values that `trueRows` lists, given a batch of one column.
    static KeyFilter matching(Function<Batch, int[]> trueRows) {
        return column -> new PredicateFilter(List.of(column), trueRows, RowFilter.Role.OPTIONAL, true);
    }
}
