package dev.mart.engine.expression;

import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Vector;
import java.util.List;

/// Looks an operand up in a set of constants.
final class InNode implements Node {
    private final Node operand;
    private final KeyTable candidates;
    private final boolean hasNullCandidate;

    InNode(Node operand, FlatVector constants) {
        this.operand = operand;
        candidates = new KeyTable(List.of(constants.layout()));
        var _ = candidates.insert(new Batch(List.of(constants), constants.size()));
        hasNullCandidate = constants.nulls() != null;
    }

    @Override
    public Vector evaluate(Selection rows) {
        FlatVector values = operand.evaluate(rows).flatten();
        int[] ids = candidates.find(new Batch(List.of(values), values.size()));
        long[] found = new long[ids.length];
        for (int i = 0; i < ids.length; i++) {
            found[i] = Integer.toUnsignedLong(~ids[i]) >>> (Integer.SIZE - 1);
        }
        return new LongVector(
                found, Nulls.union(values.nulls(), hasNullCandidate ? Nulls.select(null, ids, ids.length) : null));
    }
}
