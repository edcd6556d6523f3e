package dev.mart.engine.scan;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.RangeBlock;
import dev.mart.engine.segment.Zone;
import dev.mart.engine.vector.Bounds;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Passes the rows where a column of integers, times or decimals is within `range`. `fallback` says the same of
/// blocks that have no codes.
final class RangeFilter implements RowFilter {
    private static final Range<BigDecimal> LONGS =
            Range.closed(BigDecimal.valueOf(Long.MIN_VALUE), BigDecimal.valueOf(Long.MAX_VALUE));

    private record Unscaled(int scale, Bounds bounds) {}

    private final int column;
    private final Range<BigDecimal> range;
    private final PredicateFilter fallback;

    /// Nearly all of a column's segments have one scale.
    private volatile @Nullable Unscaled last;

    RangeFilter(int column, Range<BigDecimal> range, PredicateFilter fallback) {
        this.column = column;
        this.range = range;
        this.fallback = fallback;
    }

    @Override
    public Role role() {
        return fallback.role();
    }

    @Override
    public boolean excludes(Blocks blocks) {
        Zone zone = blocks.zone(column);
        return zone.isBounded()
                && unscaled(zone.scale()).intersection(zone.bounds()).isEmpty();
    }

    @Override
    public RowTest bind(Blocks blocks) {
        Zone zone = blocks.zone(column);
        return zone.isBounded()
                ? within(unscaled(zone.scale()), blocks, column).orElseGet(fallback::rowByRow)
                : fallback.bind(blocks);
    }

    /// The test for a column's unscaled values to be within `bounds`, if its zone or its codes give one.
    static Optional<RowTest> within(Bounds bounds, Blocks blocks, int column) {
        Zone zone = blocks.zone(column);
        Bounds shared = bounds.intersection(zone.bounds());
        if (shared.isEmpty() || (bounds.contains(zone.bounds()) && !zone.hasNulls())) {
            return Optional.of(new RowTest.Known(!shared.isEmpty()));
        }
        long base = zone.bounds().min();
        return blocks.block(column) instanceof RangeBlock block
                ? Optional.of(
                        new RowTest.CodeRange(block.codes(), (int) (shared.min() - base), (int) (shared.max() - base)))
                : Optional.empty();
    }

    /// The unscaled values within the range.
    private Bounds unscaled(int scale) {
        Unscaled known = last;
        if (known == null || known.scale() != scale) {
            known = new Unscaled(scale, atScale(range, scale));
            last = known;
        }
        return known.bounds();
    }

    static Bounds atScale(Range<BigDecimal> range, int scale) {
        BigDecimal low = LONGS.lowerEndpoint();
        BigDecimal high = LONGS.upperEndpoint();
        if (range.hasLowerBound()) {
            BigDecimal end = range.lowerEndpoint().movePointRight(scale);
            low = low.max(
                    range.lowerBoundType() == BoundType.CLOSED
                            ? end.setScale(0, RoundingMode.CEILING)
                            : end.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE));
        }
        if (range.hasUpperBound()) {
            BigDecimal end = range.upperEndpoint().movePointRight(scale);
            high = high.min(
                    range.upperBoundType() == BoundType.CLOSED
                            ? end.setScale(0, RoundingMode.FLOOR)
                            : end.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE));
        }
        return low.compareTo(high) > 0 ? Bounds.EMPTY : new Bounds(low.longValueExact(), high.longValueExact());
    }
}
