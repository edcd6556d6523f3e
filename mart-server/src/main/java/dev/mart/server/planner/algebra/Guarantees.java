package dev.mart.server.planner.algebra;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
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
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// What a plan's rows are sure to be like, going by declared constraints. Statistics prove nothing, because a plan
/// outlives them.
public record Guarantees(Catalog catalog) {
    /// Whether `expression`, over the rows of `node`, is never NULL.
    public boolean isNotNull(PlanNode node, Expression expression) {
        if (node instanceof Filter filter
                && Expressions.conjuncts(filter.condition()).contains(Conditions.isNotNull(expression))) {
            return true;
        }
        if (!(expression instanceof ColumnRef(int column, SqlType type))) {
            return expression instanceof Constant && !Conditions.isNull(expression);
        }
        if (node instanceof Scan scan) {
            int ordinal = scan.ordinals().get(column);
            return ordinal == definition(scan).rowIdOrdinal()
                    || definition(scan).columns().get(ordinal).notNull();
        }
        return Origin.of(node, column).stream()
                .anyMatch(origin -> isNotNull(origin.in(node), new ColumnRef(origin.column(), type)));
    }

    /// Whether a left row of `join` has at most one match.
    public boolean matchesOnce(Join join) {
        Set<Integer> equated = new HashSet<>();
        for (Join.Key key : JoinCondition.of(join).keys()) {
            if (key.right() instanceof ColumnRef column) {
                equated.add(column.index());
            }
        }
        return isUnique(join.right(), equated);
    }

    /// Whether no two rows of `node` are alike in all of `columns`. With none, whether it has at most one row.
    public boolean isUnique(PlanNode node, Set<Integer> columns) {
        return switch (node) {
            case Scan scan -> {
                List<Integer> key = definition(scan).primaryKey();
                yield !key.isEmpty()
                        && columns.stream().map(scan.ordinals()::get).toList().containsAll(key);
            }
            case Listing listing -> listing.rows() <= 1;
            case Values values -> values.rows().size() <= 1;
            case Aggregate aggregate ->
                columns.containsAll(Nodes.range(0, aggregate.keys().size()));
            case Limit limit
            when limit.count() instanceof Constant count && count.value().equals(Value.of(1)) -> true;
            case Filter _, Sort _, Limit _, Project _, Window _, Shared _ ->
                isUnique(
                        node.inputs().getFirst(),
                        columns.stream()
                                .flatMap(column -> Origin.of(node, column).stream())
                                .map(Origin::column)
                                .collect(Collectors.toSet()));
            case Join _, Lateral _, Union _, Series _, Expand _, Exchange _, Reread _ -> false;
        };
    }

    public TableDefinition definition(Scan scan) {
        return catalog.table(scan.table()).orElseThrow().definition();
    }
}
