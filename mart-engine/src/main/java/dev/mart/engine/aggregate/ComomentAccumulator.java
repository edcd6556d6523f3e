package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.nio.ByteBuffer;

/// Runs COMOMENT and its two halves. A partial result is the fields of [Comoments], big-endian.
final class ComomentAccumulator implements Accumulator {
    private final AggregateCall call;
    private final Comoments states = new Comoments(0);

    ComomentAccumulator(AggregateCall call) {
        this.call = call;
    }

    @Override
    public void grow(int groups) {
        states.growTo(groups);
    }

    @Override
    public void add(int[] groups, Batch input) {
        FlatVector first = input.column(call.arguments().getFirst()).flatten();
        if (first instanceof TextVector partials) {
            ByteBuffer bytes = ByteBuffer.wrap(partials.bytes());
            for (int row = 0; row < groups.length; row++) {
                if (partials.isNull(row)) {
                    continue;
                }
                bytes.position(partials.starts()[row]);
                states.merge(groups[row], bytes.getDouble(), bytes.getDouble(), bytes.getDouble(), bytes.getDouble());
            }
            return;
        }
        double[] xs = ((DoubleVector) first).values();
        double[] ys = ((DoubleVector) input.column(call.arguments().get(1)).flatten()).values();
        for (int row = 0; row < groups.length; row++) {
            if (!first.isNull(row)) {
                states.add(groups[row], xs[row], ys[row]);
            }
        }
    }

    @Override
    public Vector results(int from, int to) {
        if (call.result().type().layout() == Layout.TEXT) {
            return partials(from, to);
        }
        DoubleBuilder results = new DoubleBuilder(to - from);
        for (int group = from; group < to; group++) {
            states.appendResult(group, results);
        }
        return results.build();
    }

    @Override
    public long retainedBytes() {
        return states.retainedBytes();
    }

    private Vector partials(int from, int to) {
        TextBuilder partials = new TextBuilder(to - from);
        byte[] bytes = new byte[Comoments.FIELDS * Double.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        for (int group = from; group < to; group++) {
            for (int field = 0; field < Comoments.FIELDS; field++) {
                buffer.putDouble(field * Double.BYTES, states.field(group, field));
            }
            partials.appendBytes(bytes, 0, bytes.length);
        }
        return partials.build();
    }
}
