package dev.mart.engine.expression;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.List;

/// A COALESCE. An operand sees only the rows for which all before it were NULL.
record CoalesceNode(List<Node> operands, Layout layout) implements Node {
    @Override
    public Vector evaluate(Selection rows) {
        Vector first = operands.getFirst().evaluate(rows);
        int[] open = Rows.where(Positions.nullFlags(first), true);
        if (open.length == 0 || operands.size() == 1) {
            return first;
        }
        Branches branches = new Branches(layout, rows.size());
        branches.fill(first);
        for (int i = 1; i < operands.size() - 1 && open.length > 0; i++) {
            Vector values = operands.get(i).evaluate(rows.at(open));
            branches.put(open, values);
            open = Positions.pick(open, Rows.where(Positions.nullFlags(values), true));
        }
        branches.evaluate(operands.getLast(), rows, open);
        return branches.merge();
    }
}
