package dev.mart.engine.exec;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.scan.KeySlice;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.vector.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Cuts one fragment of a join or an aggregate into ranges of a key. Where both tables are stored in that key's
/// order, the zones lead each range to a few segments, and the join holds about one segment at a time.
record KeyRanges(StoredColumn left, StoredColumn right) {
    /// Ranges are only used if each segment is read about this often at most.
    private static final int MAX_READS_PER_SEGMENT = 3;

    record StoredColumn(Scan scan, int ordinal) {
        /// Where a column of a divisible node comes from, if rows with different values there never meet below it.
        static Optional<StoredColumn> of(PlanNode node, Expression expression) {
            if (!(expression instanceof ColumnRef(int column, SqlType type)) || type.layout() != Layout.LONG) {
                return Optional.empty();
            }
            return switch (node) {
                case Scan scan ->
                    Optional.of(new StoredColumn(scan, scan.ordinals().get(column)));
                case Filter filter -> of(filter.input(), expression);
                case Project project ->
                    of(project.input(), project.expressions().get(column));
                case Aggregate aggregate
                when column < aggregate.keys().size() ->
                    of(aggregate.input(), new ColumnRef(aggregate.keys().get(column), type));
                case Join join
                when join.strategy() == Join.Strategy.MAP_SIDE
                        && column < join.left().columns().size() -> of(join.left(), expression);
                default -> Optional.empty();
            };
        }
    }

    static Optional<KeyRanges> of(Join join) {
        return join.keys().stream()
                .flatMap(key -> StoredColumn.of(join.left(), key.left())
                        .flatMap(left ->
                                StoredColumn.of(join.right(), key.right()).map(right -> new KeyRanges(left, right)))
                        .stream())
                .filter(KeyRanges::hasTwoScans)
                .findFirst();
    }

    /// The ranges of a key that an aggregate groups by, where it reads one table.
    static Optional<KeyRanges> of(Aggregate aggregate) {
        List<SqlType> types = aggregate.input().types();
        return aggregate.keys().stream()
                .flatMap(key -> StoredColumn.of(aggregate.input(), new ColumnRef(key, types.get(key))).stream())
                .map(column -> new KeyRanges(column, column))
                .findFirst();
    }

    /// Scopes that between them have each row of `fragment` once, and equal keys in the same one.
    List<Scope> split(Scope fragment) {
        List<Segment> leftSegments = fragment.segments().apply(left.scan());
        List<Segment> rightSegments = fragment.segments().apply(right.scan());
        long[] starts = rightSegments.stream()
                .mapToLong(segment -> segment.zone(right.ordinal()).bounds().min())
                .sorted()
                .distinct()
                .toArray();
        long readsLeft = (long) MAX_READS_PER_SEGMENT * (leftSegments.size() + rightSegments.size());
        List<Scope> scopes = new ArrayList<>();
        for (int i = 0; i < starts.length && readsLeft >= 0; i++) {
            Bounds bounds = new Bounds(
                    i == 0 ? Long.MIN_VALUE : starts[i], i == starts.length - 1 ? Long.MAX_VALUE : starts[i + 1] - 1);
            KeySlice leftSlice = new KeySlice(left.ordinal(), bounds, i == 0);
            KeySlice rightSlice = new KeySlice(right.ordinal(), bounds, i == 0);
            readsLeft -= reads(leftSegments, leftSlice) + reads(rightSegments, rightSlice);
            scopes.add(fragment.sliced(scan -> sliceOf(scan, leftSlice, rightSlice)));
        }
        return scopes.size() > 1 && readsLeft >= 0 ? scopes : List.of(fragment);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean hasTwoScans() {
        return left.scan() != right.scan();
    }

    @SuppressWarnings("ReferenceEquality") // The two sides of a self-join may be equal records.
    private List<RowFilter> sliceOf(Scan scan, KeySlice leftSlice, KeySlice rightSlice) {
        return scan.dimension() ? List.of() : List.of(scan == left.scan() ? leftSlice : rightSlice);
    }

    private static long reads(List<Segment> segments, KeySlice slice) {
        return segments.stream().filter(segment -> !slice.excludes(segment)).count();
    }
}
