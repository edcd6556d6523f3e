package dev.mart.server.planner.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Window;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A plan taken apart at its [Shared] nodes, so that each part is optimised once. Every use becomes a [Reread].
///
/// No filter can enter a shared part, and its rows must be stored. So one is only kept if it is used twice, and has a
/// step that is costly or could give other rows the second time. Any other is copied into each place that uses it.
public final class SharedPlans {
    private final Multiset<Integer> uses = HashMultiset.create();
    private final Map<Integer, PlanNode> replacements = new HashMap<>();
    private final List<Shared> parts = new ArrayList<>();
    private final PlanNode main;

    /// `plan` has no subqueries.
    public SharedPlans(PlanNode plan, ColumnPruner pruner) {
        count(plan);
        main = pruner.prune(extract(plan));
        SetMultimap<Integer, Integer> read = HashMultimap.create();
        addColumnsRead(main, read);
        for (int i = parts.size() - 1; i >= 0; i--) {
            Shared part = parts.get(i);
            List<Expression> columns = new ArrayList<>(Nodes.columnsOf(part));
            for (int column = 0; column < columns.size(); column++) {
                if (!read.containsEntry(part.id(), column)) {
                    columns.set(column, Conditions.nullOf(columns.get(column).type()));
                }
            }
            parts.set(i, new Shared(part.id(), pruner.prune(Nodes.project(part.input(), columns))));
            addColumnsRead(parts.get(i), read);
        }
    }

    /// The shared parts, each after those that it reads. Their unread columns are NULL.
    public List<Shared> parts() {
        return parts;
    }

    public PlanNode main() {
        return main;
    }

    /// Puts each of `parts` in the place of its first [Reread].
    public static PlanNode assemble(PlanNode main, List<Shared> parts) {
        return assemble(main, new HashMap<>(Maps.uniqueIndex(parts, Shared::id)));
    }

    private static PlanNode assemble(PlanNode node, Map<Integer, Shared> unplaced) {
        if (node instanceof Reread reread && unplaced.containsKey(reread.id())) {
            return Nodes.select(assemble(requireNonNull(unplaced.remove(reread.id())), unplaced), reread.ordinals());
        }
        return Plans.mapInputs(node, input -> assemble(input, unplaced));
    }

    private void count(PlanNode node) {
        if (!(node instanceof Shared shared) || uses.add(shared.id(), 1) == 0) {
            node.inputs().forEach(this::count);
        }
    }

    private PlanNode extract(PlanNode node) {
        if (!(node instanceof Shared(int id, PlanNode input))) {
            return Plans.mapInputs(node, this::extract);
        }
        PlanNode replacement = replacements.get(id);
        if (replacement == null) {
            replacement = extract(input);
            if (uses.count(id) > 1 && Plans.nodes(replacement).anyMatch(SharedPlans::shouldRunOnce)) {
                parts.add(new Shared(id, replacement));
                replacement = new Reread(id, Nodes.range(0, Nodes.width(input)), input.columns());
            }
            replacements.put(id, replacement);
        }
        return replacement;
    }

    private static boolean shouldRunOnce(PlanNode step) {
        return step instanceof Aggregate
                || step instanceof Window
                || step instanceof Limit
                || !Nodes.isDeterministic(step);
    }

    private static void addColumnsRead(PlanNode plan, SetMultimap<Integer, Integer> read) {
        Plans.nodes(plan).forEach(node -> {
            if (node instanceof Reread reread) {
                read.putAll(reread.id(), reread.ordinals());
            }
        });
    }
}
