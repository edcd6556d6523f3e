package dev.mart.engine.expression;

import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Looks an operand up in a set of constants: an array if they are integers or dates that lie close, else a hash table.
final class InNode implements Node {
    private static final int MAX_ARRAY_SLOTS = 1 << 14;

    private final Node operand;
    /// Gives 1 for each value that is in the set, and 0 for the others.
    private final Function<FlatVector, long[]> membership;
    private final boolean hasNullCandidate;

    InNode(Node operand, FlatVector constants) {
        this.operand = operand;
        membership = inArray(constants).orElseGet(() -> inTable(constants));
        hasNullCandidate = constants.nulls() != null;
    }

    @Override
    public Vector evaluate(Selection rows) {
        FlatVector values = operand.evaluate(rows).flatten();
        long[] found = membership.apply(values);
        boolean[] unknown = hasNullCandidate ? new boolean[found.length] : null;
        for (int i = 0; unknown != null && i < found.length; i++) {
            unknown[i] = found[i] == 0;
        }
        return new LongVector(found, Nulls.union(values.nulls(), unknown));
    }

    private static Optional<Function<FlatVector, long[]>> inArray(FlatVector constants) {
        if (!(constants instanceof LongVector(long[] members, boolean[] nulls)) || nulls != null) {
            return Optional.empty();
        }
        Bounds bounds = Bounds.of(members, null);
        if (!bounds.hasAtMost(MAX_ARRAY_SLOTS)) {
            return Optional.empty();
        }
        // The last slot stands for all that is out of bounds.
        int outside = (int) (bounds.max() - bounds.min()) + 1;
        byte[] slots = new byte[outside + 1];
        for (long member : members) {
            slots[(int) (member - bounds.min())] = 1;
        }
        return Optional.of(vector -> {
            long[] values = ((LongVector) vector).values();
            long[] found = new long[values.length];
            for (int i = 0; i < values.length; i++) {
                long offset = values[i] - bounds.min();
                long beyond = (offset | (outside - 1 - offset)) >> (Long.SIZE - 1);
                found[i] = slots[(int) ((offset & ~beyond) | (outside & beyond))];
            }
            return found;
        });
    }

    private static Function<FlatVector, long[]> inTable(FlatVector constants) {
        KeyTable members = new KeyTable(List.of(constants.layout()));
        var _ = members.insert(new Batch(List.of(constants), constants.size()));
        return values -> {
            int[] ids = members.find(new Batch(List.of(values), values.size()));
            long[] found = new long[ids.length];
            Arrays.setAll(found, i -> ids[i] == KeyTable.ABSENT ? 0 : 1);
            return found;
        };
    }
}
