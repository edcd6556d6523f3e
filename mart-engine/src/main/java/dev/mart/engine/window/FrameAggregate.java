package dev.mart.engine.window;

import dev.mart.common.plan.AggregateCall;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Optional;

/// An aggregate over each row's frame. Consecutive rows that have the same frame share one result.
final class FrameAggregate implements WindowFunction {
    private static final int RESULT_SLOT = 0;

    private final AggregateCall call;
    private final Span span;
    private final Frames frames;
    private final Fold fold;
    private final SlidingFold[] sliders;

    FrameAggregate(AggregateCall call, Frames frames, Span span) {
        this.frames = frames;
        this.call = call;
        this.span = span;
        sliders = new SlidingFold[frames.partCount()];
        int slotsEach = SlidingFold.slotsFor(span);
        fold = Folds.of(call, 1 + sliders.length * slotsEach);
        Arrays.setAll(sliders, part -> new SlidingFold(fold, 1 + part * slotsEach, span));
    }

    @Override
    public Vector compute(Page page, Extents partitions, Extents peers) {
        Extents[] parts = frames.parts(page, partitions, peers);
        Optional<Vector> quick = parts.length == 1 ? PrefixSums.of(call, parts[0], span) : Optional.empty();
        return quick.orElseGet(() -> slide(page, parts));
    }

    private Vector slide(Page page, Extents[] parts) {
        VectorBuilder results = VectorBuilder.of(call.result().type().layout(), page.size());
        int[] resultOfRow = new int[page.size()];
        for (int row = 0; row < resultOfRow.length; row++) {
            if (row == 0 || !hasFrameOfRowBefore(parts, row)) {
                fold.clear(RESULT_SLOT);
                for (int part = 0; part < parts.length; part++) {
                    sliders[part].mergeInto(
                            RESULT_SLOT, parts[part].starts()[row], parts[part].ends()[row]);
                }
                fold.appendResult(RESULT_SLOT, results);
            }
            resultOfRow[row] = results.size() - 1;
        }
        return results.size() == page.size() ? results.build() : results.build().select(resultOfRow, page.size());
    }

    private static boolean hasFrameOfRowBefore(Extents[] parts, int row) {
        for (Extents part : parts) {
            if (part.starts()[row] != part.starts()[row - 1] || part.ends()[row] != part.ends()[row - 1]) {
                return false;
            }
        }
        return true;
    }
}
