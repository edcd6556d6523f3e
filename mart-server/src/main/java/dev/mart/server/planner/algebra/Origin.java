package dev.mart.server.planner.algebra;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import java.util.List;

/// A column of a node's input that, for each row the node gives, holds a value equal to that of one of its columns.
/// So whatever is true of all the origin's values is true of the column's.
///
/// @param input the position of the input among the node's inputs
public record Origin(int input, int column) {
    /// The origins of one of the columns of `node`. Through an inner join a key has one on each side.
    public static List<Origin> of(PlanNode node, int column) {
        return switch (node) {
            case Scan _, Values _, Listing _, Union _, Expand _, Lateral _, Reread _ -> List.of();
            case Filter _, Sort _, Limit _, Exchange _, Shared _ -> inFirstInput(column);
            case Window _, Series _ ->
                column < Nodes.width(node.inputs().getFirst()) ? inFirstInput(column) : List.of();
            case Project project ->
                project.expressions().get(column) instanceof ColumnRef source
                        ? inFirstInput(source.index())
                        : List.of();
            case Aggregate aggregate ->
                column < aggregate.keys().size() ? inFirstInput(aggregate.keys().get(column)) : List.of();
            case Join join -> of(join, column);
        };
    }

    private static List<Origin> of(Join join, int column) {
        int leftWidth = Nodes.width(join.left());
        Origin own = column < leftWidth ? new Origin(0, column) : new Origin(1, column - leftWidth);
        return switch (join.kind()) {
            case INNER, SEMI -> withEquals(join, own);
            case RIGHT_SEMI -> withEquals(join, new Origin(1, column));
            case RIGHT_ANTI -> List.of(new Origin(1, column));
            case LEFT, ANTI, MARK, SINGLE -> own.input == 0 ? List.of(own) : List.of();
            case RIGHT -> own.input == 1 ? List.of(own) : List.of();
            case FULL -> List.of();
        };
    }

    private static List<Origin> withEquals(Join join, Origin own) {
        for (Join.Key key : JoinCondition.of(join).keys()) {
            if (key.left() instanceof ColumnRef left && key.right() instanceof ColumnRef right) {
                List<Origin> pair = List.of(new Origin(0, left.index()), new Origin(1, right.index()));
                if (pair.contains(own)) {
                    return List.of(own, pair.get(1 - own.input));
                }
            }
        }
        return List.of(own);
    }

    private static List<Origin> inFirstInput(int column) {
        return List.of(new Origin(0, column));
    }

    /// The input of `node` that this is a column of.
    public PlanNode in(PlanNode node) {
        return node.inputs().get(input);
    }
}
