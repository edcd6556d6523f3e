package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Window;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.LongVector;
import java.util.function.Function;

/// Finds the frame of each row of one span. Neither end of a frame ever moves backwards.
final class Frames {
    /// One end of the frames. It is given each page once, in order.
    interface Edge {
        int[] of(Page page, Extents partitions, Extents peers);
    }

    private final Edge start;
    private final Edge end;
    private final Frame.Exclusion exclusion;

    private Frames(Edge start, Edge end, Frame.Exclusion exclusion) {
        this.start = start;
        this.end = end;
        this.exclusion = exclusion;
    }

    /// Checks the frame's offsets, and returns what makes its finder for a span.
    static Function<Span, Frames> prepare(Frame frame, Window window, Function<Expression, Value> constants) {
        Function<Span, Edge> start = edge(frame.unit(), frame.start(), false, window, constants);
        Function<Span, Edge> end = edge(frame.unit(), frame.end(), true, window, constants);
        return span -> new Frames(start.apply(span), end.apply(span), frame.exclusion());
    }

    int partCount() {
        return switch (exclusion) {
            case NO_OTHERS -> 1;
            case CURRENT_ROW, GROUP -> 2;
            case TIES -> 3;
        };
    }

    /// The parts that exclusion leaves of each row's frame, in order.
    Extents[] parts(Page page, Extents partitions, Extents peers) {
        Extents whole = new Extents(start.of(page, partitions, peers), end.of(page, partitions, peers));
        return switch (exclusion) {
            case NO_OTHERS -> new Extents[] {whole};
            case CURRENT_ROW -> {
                Extents own = Extents.ofRows(page);
                yield new Extents[] {whole.before(own.starts()), whole.from(own.ends())};
            }
            case GROUP -> new Extents[] {whole.before(peers.starts()), whole.from(peers.ends())};
            case TIES -> {
                Extents own = Extents.ofRows(page);
                yield new Extents[] {
                    whole.before(peers.starts()), whole.from(own.starts()).before(own.ends()), whole.from(peers.ends())
                };
            }
        };
    }

    private static Function<Span, Edge> edge(
            Frame.Unit unit, Frame.Bound bound, boolean isEnd, Window window, Function<Expression, Value> constants) {
        return switch (bound) {
            case Frame.Unbounded _ -> _ -> (_, partitions, _) -> isEnd ? partitions.ends() : partitions.starts();
            case Frame.CurrentRow _ when unit == Frame.Unit.ROWS -> _ -> rowsAway(0, isEnd);
            case Frame.CurrentRow _ -> _ -> (_, _, peers) -> isEnd ? peers.ends() : peers.starts();
            case Frame.Offset offset -> {
                Value amount = constants.apply(offset.amount());
                if (amount.equals(Value.NULL)) {
                    throw SqlError.of(
                            SqlState.NULL_VALUE_NOT_ALLOWED,
                            "frame %s offset must not be null",
                            isEnd ? "ending" : "starting");
                }
                if (unit == Frame.Unit.RANGE) {
                    Sort.Key key = window.order().getFirst();
                    RangeLimits limits = RangeLimits.of(
                            window.input().types().get(key.column()),
                            key.descending(),
                            offset,
                            amount,
                            isEnd,
                            constants);
                    yield span -> new RangeEdge(span, page -> page.columns()[key.column()], key, limits, isEnd);
                }
                long distance = distance(((Value.Int64) amount).value(), offset.following(), isEnd);
                yield span -> unit == Frame.Unit.ROWS ? rowsAway(distance, isEnd) : groupsAway(span, distance, isEnd);
            }
        };
    }

    private static long distance(long amount, boolean following, boolean isEnd) {
        if (amount < 0) {
            throw SqlError.of(
                    SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                    "frame %s offset must not be negative",
                    isEnd ? "ending" : "starting");
        }
        return Math.min(amount, Integer.MAX_VALUE) * (following ? 1 : -1);
    }

    private static Edge rowsAway(long distance, boolean isEnd) {
        return (page, partitions, _) -> {
            long first = page.first() + distance + (isEnd ? 1 : 0);
            int[] rows = new int[page.size()];
            for (int i = 0; i < rows.length; i++) {
                rows[i] =
                        Math.clamp(first + i, partitions.starts()[i], partitions.ends()[i]);
            }
            return rows;
        };
    }

    /// GROUPS is RANGE over the numbers of the peer groups.
    private static Edge groupsAway(Span span, long distance, boolean isEnd) {
        return new RangeEdge(
                span,
                page -> new LongVector(page.peerNumbers(), null),
                new Sort.Key(0, false, false),
                RangeLimits.ofGroups(distance),
                isEnd);
    }
}
