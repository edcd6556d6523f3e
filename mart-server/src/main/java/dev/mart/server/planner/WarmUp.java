package dev.mart.server.planner;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.List;
import java.util.UUID;

/// Plans a small star query over tables that do not exist, to load the classes of Calcite and of the passes.
final class WarmUp {
    private WarmUp() {}

    static void run() {
        Table facts = table("facts", false);
        Table dimension = table("dimension", true);
        PlanNode pairs = Nodes.join(Join.Kind.INNER, scan(facts), scan(dimension), List.of());
        List<Expression> columns = Nodes.columnsOf(pairs);
        PlanNode matches = Nodes.filter(
                Nodes.select(pairs, List.of(1, 0)),
                List.of(
                        Conditions.equal(columns.get(0), columns.get(1)),
                        new Comparison(ComparisonOperator.LESS, columns.get(1), Conditions.bigint(1))));
        AggregateCall count =
                new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, new Column("count", SqlType.BIGINT));
        PlanNode query =
                new Sort(new Aggregate(matches, List.of(1), List.of(count)), List.of(new Sort.Key(0, false, false)));
        var _ = new Planner()
                .plan(query, List.of(), Catalog.EMPTY.with(facts).with(dimension), PlannerSettings.DEFAULT);
    }

    private static Table table(String name, boolean dimension) {
        List<ColumnDefinition> columns =
                List.of(new ColumnDefinition("id", SqlType.BIGINT, false, Conditions.nullOf(SqlType.BIGINT)));
        return new Table(
                new TableDefinition(
                        UUID.randomUUID(),
                        QualifiedName.inPublic(name),
                        dimension,
                        columns,
                        List.of(),
                        List.of(),
                        List.of()),
                List.of());
    }

    private static Scan scan(Table table) {
        TableDefinition definition = table.definition();
        return new Scan(
                definition.id(),
                definition.name(),
                definition.dimension(),
                List.of(0),
                List.of(definition.columns().getFirst().column()));
    }
}
