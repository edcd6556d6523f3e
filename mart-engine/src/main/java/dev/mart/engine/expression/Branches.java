package dev.mart.engine.expression;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;

/// Puts together the values that the branches of a CASE or COALESCE give for their own rows.
final class Branches {
    private final int[] codes;
    private final VectorBuilder values;

    Branches(Layout layout, int size) {
        codes = new int[size];
        values = VectorBuilder.of(layout, size);
    }

    /// `branch` has a value for each position, or one for them all. A later branch replaces an earlier one.
    void put(int[] positions, Vector branch) {
        int first = values.size();
        int step = branch.size() == 1 ? 0 : 1;
        for (int i = 0; i < positions.length; i++) {
            codes[positions[i]] = first + i * step;
        }
        values.appendAll(branch);
    }

    void evaluate(Node branch, Selection rows, int[] positions) {
        if (positions.length > 0) {
            put(
                    positions,
                    branch instanceof Node.Literal(FlatVector value) ? value : branch.evaluate(rows.at(positions)));
        }
    }

    FlatVector merge() {
        return values.view().select(codes, codes.length);
    }
}
