package dev.mart.server.planner.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/// Names the columns of a physical plan after the tables' columns and the expressions that they come from.
final class ColumnLabels {
    private static final int MAX_LENGTH = 80;

    private final List<Value> parameters;
    private final IdentityHashMap<Scan, String> aliases = new IdentityHashMap<>();
    private final Multiset<String> scannedNames = HashMultiset.create();
    private final IdentityHashMap<PlanNode, List<String>> known = new IdentityHashMap<>();
    private final Map<Integer, List<String>> shared = new HashMap<>();

    ColumnLabels(PlanNode root, List<Value> parameters) {
        this.parameters = parameters;
        Multiset<String> tables = HashMultiset.create();
        for (PlanNode node : Plans.nodes(root).toList()) {
            if (node instanceof Scan scan) {
                int earlier = tables.add(scan.tableName(), 1);
                aliases.put(scan, earlier == 0 ? scan.tableName() : scan.tableName() + "_" + earlier);
                scan.columns().forEach(column -> scannedNames.add(column.name()));
            }
        }
    }

    /// The table's name, with a number from its second scan on.
    String aliasOf(Scan scan) {
        return requireNonNull(aliases.get(scan));
    }

    /// Writes expressions over the columns of `nodes`, side by side.
    SqlText over(List<PlanNode> nodes) {
        return new SqlText(labelsOf(nodes), parameters);
    }

    private List<String> labelsOf(List<PlanNode> nodes) {
        List<String> labels = new ArrayList<>();
        for (PlanNode node : nodes) {
            if (!known.containsKey(node)) {
                known.put(
                        node,
                        compute(node).stream()
                                .map(label -> Ascii.truncate(label, MAX_LENGTH, "..."))
                                .toList());
            }
            labels.addAll(known.get(node));
        }
        return labels;
    }

    private List<String> compute(PlanNode node) {
        List<String> inputs = labelsOf(node.inputs());
        SqlText text = new SqlText(inputs, parameters);
        List<String> names = node.columns().stream().map(Column::name).toList();
        return switch (node) {
            case Scan scan ->
                names.stream()
                        .map(name -> scannedNames.count(name) > 1 ? aliasOf(scan) + "." + name : name)
                        .toList();
            case Values _, Listing _ -> names;
            case Shared(int id, var _) -> {
                shared.put(id, inputs);
                yield inputs;
            }
            case Reread(int id, var ordinals, var _) ->
                ordinals.stream().map(requireNonNull(shared.get(id))::get).toList();
            case Filter _, Sort _, Limit _, Exchange _, Union _, Lateral _ -> inputs.subList(0, names.size());
            case Project project ->
                project.expressions().stream().map(text::ofOperand).toList();
            case Aggregate(var _, var keys, var calls, var _) ->
                Nodes.concat(
                        keys.stream().map(inputs::get).toList(),
                        calls.stream().map(text::of).toList());
            case Window window ->
                Nodes.concat(inputs, window.calls().stream().map(text::of).toList());
            case Series _ -> Nodes.concat(inputs, List.of(names.getLast()));
            case Expand expand ->
                Nodes.concat(
                        Nodes.concat(
                                inputs, expand.keys().stream().map(inputs::get).toList()),
                        List.of(names.getLast()));
            case Join join ->
                switch (join.kind()) {
                    case INNER, LEFT, RIGHT, FULL, SINGLE, SEMI, ANTI -> inputs.subList(0, names.size());
                    case RIGHT_SEMI, RIGHT_ANTI -> labelsOf(List.of(join.right()));
                    case MARK -> Nodes.concat(labelsOf(List.of(join.left())), List.of(names.getLast()));
                };
        };
    }
}
