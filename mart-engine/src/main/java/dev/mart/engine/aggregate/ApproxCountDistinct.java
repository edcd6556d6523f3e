package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.engine.key.KeyHash;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Runs APPROX_COUNT_DISTINCT and its two halves, with a [DistinctSketch] for each group.
final class ApproxCountDistinct implements Accumulator {
    /// The same on every node, so that their sketches can be merged.
    private static final long SEED = 0x5ca1ab1e;

    private final AggregateCall call;
    private final List<DistinctSketch> sketches = new ArrayList<>();
    private long retainedBytes;

    ApproxCountDistinct(AggregateCall call) {
        this.call = call;
    }

    @Override
    public void grow(int groups) {
        while (sketches.size() < groups) {
            sketches.add(new DistinctSketch());
            retainedBytes += sketches.getLast().retainedBytes();
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        Vector values = input.column(call.arguments().getFirst());
        TextVector partials =
                call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT_MERGE ? (TextVector) values.flatten() : null;
        long[] hashes = partials == null ? KeyHash.of(input.project(call.arguments()), SEED) : new long[0];
        for (int row = 0; row < groups.length; row++) {
            if (values.isNull(row)) {
                continue;
            }
            DistinctSketch sketch = sketches.get(groups[row]);
            retainedBytes -= sketch.retainedBytes();
            if (partials != null) {
                sketch.merge(ByteBuffer.wrap(partials.bytes(), partials.starts()[row], partials.byteLength(row)));
            } else {
                sketch.add(hashes[row]);
            }
            retainedBytes += sketch.retainedBytes();
        }
    }

    @Override
    public Vector results(int from, int to) {
        if (call.result().type().layout() == Layout.LONG) {
            return new LongVector(
                    sketches.subList(from, to).stream()
                            .mapToLong(DistinctSketch::estimate)
                            .toArray(),
                    null);
        }
        TextBuilder partials = new TextBuilder(to - from);
        for (DistinctSketch sketch : sketches.subList(from, to)) {
            byte[] bytes = sketch.toBytes();
            partials.appendBytes(bytes, 0, bytes.length);
        }
        return partials.build();
    }

    @Override
    public long retainedBytes() {
        return retainedBytes;
    }
}
