package dev.mart.engine.expression;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A CASE. `results` has one more entry than `conditions`, for the ELSE.
final class CaseNode implements Node {
    private final List<Node> conditions;
    private final List<Node> results;
    private final Layout layout;
    /// The results, if all are literals. Each row then needs only its branch's number.
    private final @Nullable FlatVector literals;

    CaseNode(List<Node> conditions, List<Node> results, Layout layout) {
        this.conditions = conditions;
        this.results = results;
        this.layout = layout;
        List<Value> values = results.stream()
                .filter(Literal.class::isInstance)
                .map(result -> ((Literal) result).value().valueAt(0))
                .toList();
        literals = values.size() == results.size() ? FlatVector.of(layout, values) : null;
    }

    @Override
    public Vector evaluate(Selection rows) {
        List<int[]> chosen = choose(rows);
        if (literals != null) {
            int[] codes = new int[rows.size()];
            Arrays.fill(codes, conditions.size());
            for (int branch = 0; branch < chosen.size(); branch++) {
                for (int position : chosen.get(branch)) {
                    codes[position] = branch;
                }
            }
            return layout == Layout.TEXT ? new DictionaryVector(codes, literals) : literals.select(codes, codes.length);
        }
        Branches branches = new Branches(layout, rows.size());
        if (results.getLast() instanceof Literal(FlatVector otherwise)) {
            branches.fill(otherwise);
        }
        for (int branch = 0; branch < chosen.size(); branch++) {
            if (chosen.get(branch).length == rows.size()) {
                return results.get(branch).evaluate(rows);
            }
            branches.evaluate(results.get(branch), rows, chosen.get(branch));
        }
        return branches.merge();
    }

    /// The positions that take each branch, up to the last branch that any row reaches. Those of an ELSE that is a
    /// literal are not listed.
    private List<int[]> choose(Selection rows) {
        List<int[]> chosen = new ArrayList<>();
        int[] open = null;
        for (Node condition : conditions) {
            Selection undecided = open == null ? rows : rows.at(open);
            int[] found = condition.where(undecided, true);
            chosen.add(open == null ? found : Positions.pick(open, found));
            if (found.length == undecided.size()
                    || (chosen.size() == conditions.size() && results.getLast() instanceof Literal)) {
                return chosen;
            }
            int[] others = Positions.complement(found, undecided.size());
            open = open == null ? others : Positions.pick(open, others);
        }
        chosen.add(open == null ? Rows.range(0, rows.size()) : open);
        return chosen;
    }
}
