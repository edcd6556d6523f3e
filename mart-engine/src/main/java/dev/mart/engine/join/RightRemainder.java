package dev.mart.engine.join;

import dev.mart.common.plan.Join;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/// The rows that a join can only give once it knows which right rows have a match.
final class RightRemainder {
    private RightRemainder() {}

    /// A flag for each right row, if the join has such rows to give, and else none.
    static boolean[] flags(JoinSpec spec, JoinTable table) {
        return new boolean[spec.kind().tracksRightMatches() ? table.size() : 0];
    }

    static BitSet toBits(boolean[] flags) {
        BitSet bits = new BitSet(flags.length);
        for (int row = 0; row < flags.length; row++) {
            bits.set(row, flags[row]);
        }
        return bits;
    }

    /// Returns false if the sink wants no more.
    static boolean push(JoinSpec spec, JoinTable table, BitSet matched, Workspace workspace, Sink sink) {
        boolean wanted = spec.kind() == Join.Kind.RIGHT_SEMI;
        int[] rows = IntStream.range(0, table.size())
                .filter(row -> matched.get(row) == wanted && table.isLive(row))
                .toArray();
        for (int from = 0; from < rows.length; from += workspace.batchRows()) {
            workspace.checkpoint();
            int[] chunk = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + workspace.batchRows()));
            Batch right = table.select(chunk, chunk.length);
            if (!sink.accept(
                    spec.returnsPairs()
                            ? Batch.ofNulls(spec.leftTypes(), chunk.length).beside(right)
                            : right)) {
                return false;
            }
        }
        return true;
    }
}
