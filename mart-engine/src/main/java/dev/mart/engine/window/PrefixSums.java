package dev.mart.engine.window;

import com.google.common.primitives.Longs;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Counts and exact sums for all the frames of a page at once, each as the difference of two running totals.
final class PrefixSums {
    /// If the frames cover more rows than this for each of the page's, a [SlidingFold] does less work.
    private static final int MAX_COVERED_ROWS_PER_ROW = 4;

    private final Extents frames;
    private final int first;
    private final int end;

    private PrefixSums(Extents frames) {
        this.frames = frames;
        first = frames.starts()[0];
        end = Math.max(first, frames.ends()[frames.ends().length - 1]);
    }

    /// The result of `call` for each of `frames`. Empty if it is no such aggregate, if the frames are wide, or if a
    /// sum might not fit 64 bits.
    static Optional<Vector> of(AggregateCall call, Extents frames, Span span) {
        return new PrefixSums(frames).compute(call, span);
    }

    private Optional<Vector> compute(AggregateCall call, Span span) {
        Layout layout = call.result().type().layout();
        boolean counts = call.kind() == AggregateCall.Kind.COUNT;
        boolean sums = call.kind() == AggregateCall.Kind.SUM && (layout == Layout.LONG || layout == Layout.DECIMAL);
        if (counts && call.arguments().isEmpty()) {
            return Optional.of(new LongVector(counts(null), null));
        }
        if (!(counts || sums) || end == first || end - first > MAX_COVERED_ROWS_PER_ROW * frames.ends().length) {
            return Optional.empty();
        }
        FlatVector values = span.gather(call.arguments().getFirst(), Rows.range(first, end));
        if (counts) {
            return Optional.of(new LongVector(counts(values.nulls()), null));
        }
        return switch (values) {
            case LongVector(long[] integers, var nulls) -> sums(integers, 0, nulls, layout);
            case DecimalVector(long[] unscaled, int scale, var nulls)
            when layout == Layout.DECIMAL -> sums(unscaled, scale, nulls, layout);
            default -> Optional.empty();
        };
    }

    private long[] counts(boolean @Nullable [] nulls) {
        if (nulls == null) {
            long[] counts = new long[frames.ends().length];
            for (int row = 0; row < counts.length; row++) {
                counts[row] = frames.size(row);
            }
            return counts;
        }
        long[] totals = new long[nulls.length + 1];
        for (int i = 0; i < nulls.length; i++) {
            totals[i + 1] = totals[i] + Nulls.bit(!nulls[i]);
        }
        return differences(totals);
    }

    private Optional<Vector> sums(long[] values, int scale, boolean @Nullable [] nulls, Layout layout) {
        long largest = Long.MAX_VALUE / values.length;
        if (!new Bounds(-largest, largest).contains(Bounds.of(values, nulls))) {
            return Optional.empty();
        }
        long[] totals = new long[values.length + 1];
        long total = 0;
        for (int i = 0; i < values.length; i++) {
            total += nulls != null && nulls[i] ? 0 : values[i];
            totals[i + 1] = total;
        }
        long[] sums = differences(totals);
        boolean[] empty = zeros(counts(nulls));
        return Optional.of(layout == Layout.LONG ? new LongVector(sums, empty) : new DecimalVector(sums, scale, empty));
    }

    private long[] differences(long[] totals) {
        int[] starts = frames.starts();
        int[] ends = frames.ends();
        long[] differences = new long[ends.length];
        for (int row = 0; row < ends.length; row++) {
            differences[row] = starts[row] < ends[row] ? totals[ends[row] - first] - totals[starts[row] - first] : 0;
        }
        return differences;
    }

    /// Flags for the counts that are 0, or `null` if none is.
    private static boolean @Nullable [] zeros(long[] counts) {
        if (!Longs.contains(counts, 0)) {
            return null;
        }
        boolean[] zeros = new boolean[counts.length];
        for (int row = 0; row < counts.length; row++) {
            zeros[row] = counts[row] == 0;
        }
        return zeros;
    }
}
