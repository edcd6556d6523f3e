package dev.mart.engine.expression;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.List;

/// AND, which an operand decides by being false, or OR, which one decides by being true. An operand sees only the rows
/// that those before it have left open.
record ConnectiveNode(List<Node> operands, boolean deciding) implements Node {
    @Override
    public Vector evaluate(Selection rows) {
        int[] open = Rows.range(0, rows.size());
        boolean[] sawNull = new boolean[rows.size()];
        for (int i = 0; i < operands.size() && open.length > 0; i++) {
            FlatVector values = operands.get(i).evaluate(rows.at(open)).flatten();
            boolean[] nulls = values.nulls();
            for (int j = 0; nulls != null && j < open.length; j++) {
                sawNull[open[j]] |= nulls[j];
            }
            open = Positions.pick(open, Positions.complement(Positions.of(values, deciding), open.length));
        }
        boolean[] unknown = new boolean[rows.size()];
        boolean anyUnknown = false;
        for (int position : open) {
            unknown[position] = sawNull[position];
            anyUnknown |= sawNull[position];
        }
        int[] truths = deciding ? Positions.complement(open, rows.size()) : open;
        return Positions.toBooleans(truths, rows.size(), anyUnknown ? unknown : null);
    }

    @Override
    public int[] where(Selection rows, boolean outcome) {
        int[] open = Rows.range(0, rows.size());
        for (int i = 0; i < operands.size() && open.length > 0; i++) {
            int[] found = operands.get(i).where(rows.at(open), outcome);
            open = Positions.pick(open, outcome == deciding ? Positions.complement(found, open.length) : found);
        }
        return outcome == deciding ? Positions.complement(open, rows.size()) : open;
    }
}
