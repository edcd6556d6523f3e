package dev.mart.engine.window;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.ValueOrder;
import java.util.function.Function;

/// The end of a frame that lies at a distance in value: the first row of the partition that reaches the current
/// row's limit, or for the frame's end, that passes it.
final class RangeEdge implements Frames.Edge {
    private final Span.Cursor cursor;
    private final Function<Page, FlatVector> keysOf;
    private final Sort.Key order;
    private final RangeLimits range;
    private final boolean isEnd;
    private int edge;
    private Page edgePage;
    private FlatVector edgeKeys;

    RangeEdge(Span span, Function<Page, FlatVector> keysOf, Sort.Key order, RangeLimits range, boolean isEnd) {
        this.cursor = span.cursor();
        this.keysOf = keysOf;
        this.order = order;
        this.range = range;
        this.isEnd = isEnd;
        edgePage = cursor.pageOf(0);
        edgeKeys = keysOf.apply(edgePage);
    }

    @Override
    public int[] of(Page page, Extents partitions, Extents peers) {
        FlatVector keys = keysOf.apply(page);
        FlatVector limits = range.ofKeys().apply(keys);
        int[] edges = new int[page.size()];
        for (int i = 0; i < edges.length; i++) {
            if (keys.isNull(i)) {
                // Only NULLs are at any distance from a NULL.
                edge = isEnd ? peers.ends()[i] : peers.starts()[i];
            } else {
                edge = Math.max(edge, partitions.starts()[i]);
                while (edge < partitions.ends()[i] && compareEdgeWith(limits, i) < (isEnd ? 1 : 0)) {
                    edge++;
                }
            }
            edges[i] = edge;
        }
        return edges;
    }

    /// The sign, in the window's order, of the edge row's key less a limit.
    private int compareEdgeWith(FlatVector limits, int row) {
        if (edge >= edgePage.end()) {
            edgePage = cursor.pageOf(edge);
            edgeKeys = keysOf.apply(edgePage);
        }
        int at = edge - edgePage.first();
        if (edgeKeys.isNull(at)) {
            return order.nullsFirst() ? -1 : 1;
        }
        if (limits.isNull(row)) {
            return range.following() ? -1 : 1;
        }
        return order.descending()
                ? ValueOrder.compare(limits, row, edgeKeys, at)
                : ValueOrder.compare(edgeKeys, at, limits, row);
    }
}
