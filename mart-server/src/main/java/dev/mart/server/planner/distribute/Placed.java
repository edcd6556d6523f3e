package dev.mart.server.planner.distribute;

import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// A physical plan, and where its rows are.
public record Placed(PlanNode node, Spread spread) {
    /// The same rows on the naming node.
    public Placed gathered() {
        return new Placed(
                spread.isOnWorkers() ? new Exchange(Exchange.Kind.GATHER, node, List.of()) : node, Spread.ONE_NODE);
    }

    Placed broadcast() {
        return new Placed(new Exchange(Exchange.Kind.BROADCAST, node, List.of()), Spread.EVERYWHERE);
    }

    /// The same rows, fragmented by `key`.
    Placed repartitioned(List<Expression> key) {
        List<Expression> columns = new ArrayList<>(Nodes.columnsOf(node));
        int width = columns.size();
        columns.addAll(key.stream().filter(part -> !columns.contains(part)).toList());
        Exchange exchange = new Exchange(
                Exchange.Kind.REPARTITION,
                Nodes.project(node, columns),
                key.stream().map(columns::indexOf).toList());
        return new Placed(
                Nodes.select(exchange, Nodes.range(0, width)),
                Spread.by(key.stream().map(Spread::hashedColumn).toList()));
    }

    /// The same rows, with those that are alike in `columns` on one node.
    Placed groupedBy(List<Integer> columns) {
        if (spread.keepsTogether(columns)) {
            return new Placed(node, spread.computedOnce());
        }
        return columns.isEmpty()
                ? gathered()
                : repartitioned(columns.stream().map(Nodes.columnsOf(node)::get).toList());
    }

    /// Puts a step on top that leaves the rows where they are, and the columns in their places.
    Placed then(UnaryOperator<PlanNode> step) {
        return new Placed(step.apply(node), spread);
    }
}
