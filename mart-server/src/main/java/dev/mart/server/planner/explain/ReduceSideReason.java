package dev.mart.server.planner.explain;

import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Origin;
import dev.mart.server.planner.distribute.Spread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Says why a join has to move rows, and how the tables would have to be laid out for it not to.
final class ReduceSideReason {
    private final Guarantees guarantees;

    /// A column of a table.
    private record Source(TableDefinition table, int ordinal) {}

    ReduceSideReason(Guarantees guarantees) {
        this.guarantees = guarantees;
    }

    List<String> of(Join join) {
        if (join.keys().isEmpty()) {
            return List.of("Why: the join has no equality between its sides, and neither can be sent to every worker");
        }
        List<String> reasons = new ArrayList<>();
        List<String> remedies = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Optional<Exchange> exchange = exchangeAtTopOf(join.inputs().get(side));
            if (exchange.isEmpty()) {
                continue;
            }
            List<Source> sources = exchange.get().keys().stream()
                    .flatMap(key -> sourceOf(exchange.get(), key).stream())
                    .toList();
            if (sources.size() < exchange.get().keys().size()
                    || sources.stream().map(Source::table).distinct().count() != 1) {
                reasons.add("the " + (side == 0 ? "left" : "right") + " side's key is not a column of one table");
                continue;
            }
            TableDefinition table = sources.getFirst().table();
            List<Integer> key = sources.stream().map(Source::ordinal).toList();
            if (table.dimension()) {
                reasons.add("the rows of dimension " + table.name()
                        + " must each be given once, and the other side is too large to broadcast");
            } else if (table.fragmentBy().equals(key)) {
                reasons.add("an earlier step leaves the rows of " + table.name() + " elsewhere");
            } else {
                reasons.add(table.name()
                        + (table.fragmentBy().isEmpty()
                                ? " has no fragment key"
                                : " is fragmented by " + names(table, table.fragmentBy())));
                remedies.add(table.name() + " FRAGMENT BY " + names(table, key));
            }
        }
        String why = "Why: " + String.join("; ", new LinkedHashSet<>(reasons));
        return remedies.size() == reasons.size()
                ? List.of(why, "Local with: " + String.join(" and ", new LinkedHashSet<>(remedies)))
                : List.of(why);
    }

    private static Optional<Exchange> exchangeAtTopOf(PlanNode side) {
        if (side instanceof Project project) {
            return exchangeAtTopOf(project.input());
        }
        return side instanceof Exchange exchange ? Optional.of(exchange) : Optional.empty();
    }

    /// The table column that a column holds the values of; of several, one of a fact table.
    private Optional<Source> sourceOf(PlanNode node, int column) {
        if (node instanceof Scan scan) {
            return Optional.of(
                    new Source(guarantees.definition(scan), scan.ordinals().get(column)));
        }
        if (node instanceof Project project) {
            int source = Spread.hashedColumn(project.expressions().get(column));
            return source < 0 ? Optional.empty() : sourceOf(project.input(), source);
        }
        return Origin.of(node, column).stream()
                .flatMap(origin -> sourceOf(origin.in(node), origin.column()).stream())
                .min(Comparator.comparing(source -> source.table().dimension()));
    }

    private static String names(TableDefinition table, List<Integer> ordinals) {
        return ordinals.stream()
                .map(ordinal -> table.columns().get(ordinal).name())
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
