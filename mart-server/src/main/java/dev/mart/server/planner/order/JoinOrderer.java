package dev.mart.server.planner.order;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.distribute.Distributor;
import dev.mart.server.planner.distribute.JoinCosts;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Puts each run of joins in the order that is expected to cost least, counting the rows that would have to move. It
/// settles only the shape of the tree; which side of each join is indexed is left to the [Distributor].
public final class JoinOrderer {
    /// Up to this many relations every order is weighed. The work grows threefold with each one more.
    private static final int EXHAUSTIVE_RELATIONS = 9;

    private final Estimator estimator;
    private final Distributor distributor;
    private final JoinCosts costs;

    /// A plan, with the graph's number for each of its columns.
    private record Built(PlanNode node, List<Integer> columns) {}

    public JoinOrderer(Estimator estimator, Distributor distributor, JoinCosts costs) {
        this.estimator = estimator;
        this.distributor = distributor;
        this.costs = costs;
    }

    public PlanNode order(PlanNode node) {
        if (!JoinGraph.startsAt(node)) {
            return Plans.mapInputs(node, this::order);
        }
        JoinGraph graph = new JoinGraph(node, this::order);
        JoinSteps steps = new JoinSteps(graph, estimator, distributor, costs);
        JoinTree best = steps.leaves().size() > EXHAUSTIVE_RELATIONS
                ? greedy(steps)
                : exhaustive(steps, false).or(() -> exhaustive(steps, true)).orElseThrow();
        Built built = build(graph, best);
        PlanNode filtered = Nodes.filter(built.node(), localize(steps.leftOver(), built.columns()));
        return Nodes.select(
                filtered, graph.output().stream().map(built.columns()::indexOf).toList());
    }

    /// Finds the best tree for each set of relations from the best ones for its parts.
    private static Optional<JoinTree> exhaustive(JoinSteps steps, boolean crossJoins) {
        @Nullable JoinTree[] best = new JoinTree[1 << steps.leaves().size()];
        for (int set = 1; set < best.length; set++) {
            if (Integer.bitCount(set) == 1) {
                best[set] = steps.leaves().get(Integer.numberOfTrailingZeros(set));
            }
            for (int part = (set - 1) & set; part > set - part; part = (part - 1) & set) {
                JoinTree first = best[set - part];
                JoinTree second = best[part];
                if (first != null && second != null) {
                    JoinTree known = best[set];
                    best[set] = steps.join(first, second, crossJoins)
                            .filter(tree -> known == null || tree.cost() < known.cost())
                            .orElse(known);
                }
            }
        }
        return Optional.ofNullable(best[best.length - 1]);
    }

    /// Keeps making the join that adds least cost.
    private static JoinTree greedy(JoinSteps steps) {
        List<JoinTree> trees = new ArrayList<>(steps.leaves());
        List<JoinTree> candidates = allJoins(steps, trees, false);
        while (trees.size() > 1) {
            JoinTree next = Collections.min(
                    candidates.isEmpty() ? allJoins(steps, trees, true) : candidates,
                    Comparator.comparingDouble(JoinTree::stepCost));
            trees.removeIf(tree -> tree.relations().intersects(next.relations()));
            candidates.removeIf(tree -> tree.relations().intersects(next.relations()));
            trees.forEach(other -> steps.join(next, other, false).ifPresent(candidates::add));
            trees.addFirst(next);
        }
        return trees.getFirst();
    }

    private static List<JoinTree> allJoins(JoinSteps steps, List<JoinTree> trees, boolean crossJoins) {
        List<JoinTree> joins = new ArrayList<>();
        for (int i = 0; i < trees.size(); i++) {
            for (JoinTree second : trees.subList(i + 1, trees.size())) {
                steps.join(trees.get(i), second, crossJoins).ifPresent(joins::add);
            }
        }
        return joins;
    }

    private static Built build(JoinGraph graph, JoinTree tree) {
        if (!(tree.step() instanceof JoinTree.Step(var kind, var leftTree, var rightTree, var condition, var filter))) {
            JoinGraph.Relation relation = graph.relations().get(tree.relations().nextSetBit(0));
            return new Built(relation.node(), relation.columns());
        }
        Built left = build(graph, leftTree);
        Built right = build(graph, rightTree);
        List<Integer> both = Nodes.concat(left.columns(), right.columns());
        Join join = Nodes.join(kind, left.node(), right.node(), localize(condition, both));
        List<Integer> columns = kind == Join.Kind.INNER
                ? both
                : Nodes.concat(
                        left.columns(),
                        graph.relations()
                                .get(rightTree.relations().nextSetBit(0))
                                .addedColumns());
        return new Built(Nodes.filter(join, localize(filter, columns)), columns);
    }

    private static List<Expression> localize(List<Expression> conditions, List<Integer> columns) {
        return Conditions.harmlessFirst(conditions.stream()
                .map(condition -> Conditions.renumber(condition, columns::indexOf))
                .toList());
    }
}
