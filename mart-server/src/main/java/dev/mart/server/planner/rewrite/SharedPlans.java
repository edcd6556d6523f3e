package dev.mart.server.planner.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Window;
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
    /// Keeps a chain of parts, each of which uses the last twice, from doubling the plan each time.
    private static final int MAX_COPIED_STEPS = 50;

    private final Multiset<Integer> uses = HashMultiset.create();
    private final Map<Integer, PlanNode> replacements = new HashMap<>();
    private final SetMultimap<Integer, Integer> read = TreeMultimap.create();
    private final List<Shared> parts = new ArrayList<>();
    private final PlanNode main;

    /// `plan` has no subqueries.
    public SharedPlans(PlanNode plan, ColumnPruner pruner) {
        count(plan);
        PlanNode pruned = pruner.prune(extract(plan));
        noteColumnsRead(pruned);
        for (int i = parts.size() - 1; i >= 0; i--) {
            Shared part = parts.get(i);
            parts.set(i, new Shared(part.id(), pruner.prune(Nodes.select(part.input(), columnsRead(part.id())))));
            noteColumnsRead(parts.get(i));
        }
        parts.replaceAll(part -> new Shared(part.id(), renumber(part.input())));
        main = renumber(pruned);
    }

    /// The shared parts, each after those that it reads, with only the columns that are read.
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
            if (uses.count(id) > 1 && !mayCopy(replacement)) {
                parts.add(new Shared(id, replacement));
                replacement = new Reread(id, Nodes.range(0, Nodes.width(input)), input.columns());
            }
            replacements.put(id, replacement);
        }
        return replacement;
    }

    private static boolean mayCopy(PlanNode plan) {
        List<PlanNode> steps = Plans.nodes(plan).toList();
        return steps.size() <= MAX_COPIED_STEPS && steps.stream().noneMatch(SharedPlans::shouldRunOnce);
    }

    private static boolean shouldRunOnce(PlanNode step) {
        return step instanceof Aggregate
                || step instanceof Window
                || step instanceof Limit
                || !Nodes.isDeterministic(step);
    }

    private void noteColumnsRead(PlanNode node) {
        if (node instanceof Reread reread) {
            read.putAll(reread.id(), reread.ordinals());
        }
        node.inputs().forEach(this::noteColumnsRead);
    }

    private List<Integer> columnsRead(int id) {
        return List.copyOf(read.get(id));
    }

    private PlanNode renumber(PlanNode node) {
        return node instanceof Reread(int id, var ordinals, var columns)
                ? new Reread(id, ordinals.stream().map(columnsRead(id)::indexOf).toList(), columns)
                : Plans.mapInputs(node, this::renumber);
    }
}
