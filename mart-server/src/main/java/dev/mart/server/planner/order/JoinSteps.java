package dev.mart.server.planner.order;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Join;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.distribute.Distributor;
import dev.mart.server.planner.distribute.JoinCosts;
import dev.mart.server.planner.distribute.Spread;
import dev.mart.server.planner.estimate.ColumnEstimate;
import dev.mart.server.planner.estimate.Estimate;
import dev.mart.server.planner.estimate.Estimator;
import dev.mart.server.planner.estimate.JoinSize;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Knows which trees of a graph may be joined, on what conditions, and at what cost.
final class JoinSteps {
    /// A conjunct with the relations that it reads, and its expected share of rows if it is not used as a key.
    private record Edge(Expression condition, BitSet relations, double share) {}

    private final JoinGraph graph;
    private final JoinCosts costs;
    private final Estimate columns;
    private final List<JoinTree> leaves = new ArrayList<>();
    private final List<Edge> edges;
    private final List<List<Edge>> ownEdges;

    JoinSteps(JoinGraph graph, Estimator estimator, Distributor distributor, JoinCosts costs) {
        this.graph = graph;
        this.costs = costs;
        List<ColumnEstimate> estimates = new ArrayList<>();
        for (JoinGraph.Relation relation : graph.relations()) {
            Estimate estimate = estimator.of(relation.node());
            estimates.addAll(estimate.columns());
            if (relation.kind() == Join.Kind.MARK) {
                estimates.add(estimate.of(Expression.TRUE));
            }
            BitSet self = new BitSet();
            self.set(leaves.size());
            Spread spread = distributor.place(relation.node()).spread().shift(relation.firstColumn());
            leaves.add(new JoinTree(
                    self, new JoinCosts.Side(spread, estimate.rows(), Nodes.isResident(relation.node())), 0, null));
        }
        columns = new Estimate(1, estimates);
        Function<Expression, Edge> edge =
                condition -> new Edge(condition, graph.relationsOf(condition), estimator.share(columns, condition));
        edges = graph.conditions().stream().map(edge).toList();
        ownEdges = graph.relations().stream()
                .map(relation -> relation.condition().stream().map(edge).toList())
                .toList();
    }

    /// A tree for each relation.
    List<JoinTree> leaves() {
        return leaves;
    }

    /// Joins two trees that have no relation in common, in whichever direction is allowed. Empty if neither is, or if
    /// no condition links them and `crossJoins` is not set.
    Optional<JoinTree> join(JoinTree first, JoinTree second, boolean crossJoins) {
        if (kindOf(first) != Join.Kind.INNER) {
            return kindOf(second) == Join.Kind.INNER ? attach(second, first) : Optional.empty();
        }
        if (kindOf(second) != Join.Kind.INNER) {
            return attach(first, second);
        }
        List<Edge> condition = new ArrayList<>();
        for (Set<Integer> equal : graph.equalColumns()) {
            int left = representative(equal, first);
            int right = left < 0 ? -1 : representative(equal, second);
            if (right >= 0) {
                condition.add(new Edge(Conditions.equal(graph.column(left), graph.column(right)), new BitSet(), 1));
            }
        }
        condition.addAll(completedBy(first, second));
        return condition.isEmpty() && !crossJoins
                ? Optional.empty()
                : Optional.of(tree(Join.Kind.INNER, first, second, condition, List.of()));
    }

    /// The conditions that no join completes, because they read one INNER relation or none.
    List<Expression> leftOver() {
        return edges.stream().filter(this::isLeftOver).map(Edge::condition).toList();
    }

    private boolean isLeftOver(Edge edge) {
        return edge.relations().cardinality() <= 1
                && edge.relations().stream().allMatch(relation -> kindOf(leaves.get(relation)) == Join.Kind.INNER);
    }

    private Optional<JoinTree> attach(JoinTree left, JoinTree leaf) {
        List<Edge> condition = ownEdges.get(leaf.relations().nextSetBit(0));
        BitSet both = union(left, leaf);
        return condition.stream().allMatch(edge -> covers(both, edge.relations()))
                ? Optional.of(tree(kindOf(leaf), left, leaf, condition, completedBy(left, leaf)))
                : Optional.empty();
    }

    /// The conditions that can be tested once the two are joined, and not before.
    private List<Edge> completedBy(JoinTree left, JoinTree right) {
        BitSet both = union(left, right);
        return edges.stream()
                .filter(edge -> covers(both, edge.relations())
                        && !isLeftOver(edge)
                        && !isTestedIn(left, edge)
                        && !isTestedIn(right, edge))
                .toList();
    }

    private static boolean isTestedIn(JoinTree tree, Edge edge) {
        return tree.step() != null && covers(tree.relations(), edge.relations());
    }

    private JoinTree tree(Join.Kind kind, JoinTree left, JoinTree right, List<Edge> condition, List<Edge> filter) {
        List<JoinSize.KeyValues> keys = new ArrayList<>();
        List<JoinCosts.Pair> pairs = new ArrayList<>();
        double restShare = 1;
        for (Edge edge : condition) {
            if (asKey(edge.condition(), left, right) instanceof Join.Key(var leftKey, var rightKey, var _)) {
                keys.add(new JoinSize.KeyValues(valuesOf(leftKey, left), valuesOf(rightKey, right)));
                pairs.add(new JoinCosts.Pair(Spread.hashedColumn(leftKey), Spread.hashedColumn(rightKey)));
            } else {
                restShare *= edge.share();
            }
        }
        JoinCosts.Choice choice = costs.cheapest(kind, left.output(), right.output(), pairs);
        double rows = JoinSize.rows(kind, left.output().rows(), right.output().rows(), keys, restShare);
        double cost = left.cost() + right.cost() + choice.cost() + rows * JoinCosts.OUTPUT;
        for (Edge edge : filter) {
            rows = Math.max(1, rows * edge.share());
        }
        JoinTree.Step step = new JoinTree.Step(kind, left, right, conditionsOf(condition), conditionsOf(filter));
        return new JoinTree(union(left, right), new JoinCosts.Side(choice.spread(), rows, false), cost, step);
    }

    private Join.@Nullable Key asKey(Expression condition, JoinTree left, JoinTree right) {
        if (condition instanceof Comparison comparison && JoinCondition.isEquality(comparison)) {
            if (readsOnly(comparison.left(), left) && readsOnly(comparison.right(), right)) {
                return new Join.Key(comparison.left(), comparison.right(), false);
            }
            if (readsOnly(comparison.right(), left) && readsOnly(comparison.left(), right)) {
                return new Join.Key(comparison.right(), comparison.left(), false);
            }
        }
        return null;
    }

    /// Of the tree's columns in `equal`, the one from the largest relation, or -1. That is the one whose scan gains
    /// most from a filter on the key.
    private int representative(Set<Integer> equal, JoinTree tree) {
        int best = -1;
        for (int column : equal) {
            if (tree.relations().get(graph.ownerOf(column)) && (best < 0 || weight(column) > weight(best))) {
                best = column;
            }
        }
        return best;
    }

    private double weight(int column) {
        JoinCosts.Side relation = leaves.get(graph.ownerOf(column)).output();
        return relation.spread().isOnWorkers() ? relation.rows() : -1 / relation.rows();
    }

    /// Columns that the tree has made equal have only the values of the one with the fewest.
    private ColumnEstimate valuesOf(Expression key, JoinTree tree) {
        ColumnEstimate fewest = columns.of(key);
        for (Set<Integer> equal : graph.equalColumns()) {
            if (key instanceof ColumnRef column && equal.contains(column.index())) {
                for (int other : equal) {
                    if (tree.relations().get(graph.ownerOf(other))
                            && columns.columns().get(other).distinct() < fewest.distinct()) {
                        fewest = columns.columns().get(other);
                    }
                }
            }
        }
        return fewest;
    }

    /// How a tree must be joined: as an INNER one, unless it is a single relation of another kind.
    private Join.Kind kindOf(JoinTree tree) {
        return tree.step() == null
                ? graph.relations().get(tree.relations().nextSetBit(0)).kind()
                : Join.Kind.INNER;
    }

    private boolean readsOnly(Expression expression, JoinTree tree) {
        BitSet read = graph.relationsOf(expression);
        return !read.isEmpty() && covers(tree.relations(), read);
    }

    private static List<Expression> conditionsOf(List<Edge> edges) {
        return edges.stream().map(Edge::condition).toList();
    }

    private static BitSet union(JoinTree left, JoinTree right) {
        BitSet both = (BitSet) left.relations().clone();
        both.or(right.relations());
        return both;
    }

    private static boolean covers(BitSet all, BitSet some) {
        for (int bit = some.nextSetBit(0); bit >= 0; bit = some.nextSetBit(bit + 1)) {
            if (!all.get(bit)) {
                return false;
            }
        }
        return true;
    }
}
