package dev.mart.server.planner.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Equivalence;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.algebra.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Drops the GROUP BY keys that other keys determine, through the primary keys of dimensions, and looks them up once
/// for each group instead. `GROUP BY c_id, c_name, c_address` then hashes, holds and sends only `c_id`.
public final class DependentKeys {
    private final Guarantees guarantees;
    private final Aggregate aggregate;

    /// Links the columns that inner joins have found equal.
    private final MutableGraph<TableColumn> equalities =
            GraphBuilder.undirected().build();

    /// A column of one use of a table.
    private record TableColumn(Equivalence.Wrapper<Scan> use, int column) {
        Scan scan() {
            return use.get();
        }
    }

    /// How to find a dimension's row for a group: its `primaryKey` equals `value`, which is one of the group's keys
    /// or a column of the row that `via` finds.
    private record LookUp(
            TableColumn primaryKey,
            TableColumn value,
            @Nullable LookUp via) {}

    private DependentKeys(Guarantees guarantees, Aggregate aggregate) {
        this.guarantees = guarantees;
        this.aggregate = aggregate;
        collectEqualities(aggregate.input());
    }

    /// No scan may occur twice in `original`, which is so after [ColumnPruner].
    public static PlanNode lookUpLate(PlanNode original, Guarantees guarantees) {
        PlanNode node = Plans.mapInputs(original, input -> lookUpLate(input, guarantees));
        return node instanceof Aggregate aggregate && aggregate.keys().size() > 1 && Nodes.readsFacts(node)
                ? new DependentKeys(guarantees, aggregate).rewrite()
                : node;
    }

    private PlanNode rewrite() {
        List<Integer> kept = aggregate.keys().stream().distinct().toList();
        for (Integer key : kept.reversed()) {
            List<Integer> others =
                    kept.stream().filter(other -> !other.equals(key)).toList();
            if (lookUpOf(key, others).isPresent()) {
                kept = others;
            }
        }
        if (kept.containsAll(aggregate.keys())) {
            return aggregate;
        }
        Groups groups = new Groups(kept);
        List<Integer> keyColumns =
                aggregate.keys().stream().map(groups::columnOf).toList();
        return Nodes.select(
                groups.plan,
                Nodes.concat(
                        keyColumns,
                        Nodes.range(kept.size(), kept.size() + aggregate.calls().size())));
    }

    private Optional<LookUp> lookUpOf(int key, List<Integer> known) {
        Set<TableColumn> sources = known.stream()
                .flatMap(column -> sourceOf(aggregate.input(), column).stream())
                .collect(Collectors.toSet());
        return sourceOf(aggregate.input(), key).flatMap(source -> lookUpOf(source.use(), sources, new HashSet<>()));
    }

    private Optional<LookUp> lookUpOf(
            Equivalence.Wrapper<Scan> use, Set<TableColumn> known, Set<Equivalence.Wrapper<Scan>> tried) {
        Scan scan = use.get();
        List<Integer> ordinals = guarantees.definition(scan).primaryKey();
        if (!scan.dimension() || ordinals.size() != 1 || !scan.ordinals().containsAll(ordinals) || !tried.add(use)) {
            return Optional.empty();
        }
        TableColumn primaryKey = new TableColumn(use, scan.ordinals().indexOf(ordinals.getFirst()));
        equalities.addNode(primaryKey);
        List<TableColumn> equal = List.copyOf(Graphs.reachableNodes(equalities, primaryKey));
        return equal.stream()
                .filter(known::contains)
                .map(value -> new LookUp(primaryKey, value, null))
                .findFirst()
                .or(() -> equal.stream()
                        .flatMap(value ->
                                lookUpOf(value.use(), known, tried)
                                        .map(via -> new LookUp(primaryKey, value, via))
                                        .stream())
                        .findFirst());
    }

    private void collectEqualities(PlanNode node) {
        if (node instanceof Join join && join.kind() == Join.Kind.INNER) {
            for (Join.Key key : JoinCondition.of(join).keys()) {
                if (key.left() instanceof ColumnRef left
                        && key.right() instanceof ColumnRef right
                        && !key.nullSafe()
                        && Conditions.compareAlike(left.type(), right.type())) {
                    sourceOf(join.left(), left.index())
                            .ifPresent(first -> sourceOf(join.right(), right.index())
                                    .ifPresent(second -> equalities.putEdge(first, second)));
                }
            }
        }
        if (passesRows(node)) {
            node.inputs().forEach(this::collectEqualities);
        }
    }

    /// The stored column whose value a column of `node` holds in every row.
    private static Optional<TableColumn> sourceOf(PlanNode node, int column) {
        if (node instanceof Scan scan) {
            return Optional.of(new TableColumn(Equivalence.identity().wrap(scan), column));
        }
        return Origin.of(node, column).stream()
                .findFirst()
                .filter(_ -> passesRows(node))
                .flatMap(origin -> sourceOf(origin.in(node), origin.column()));
    }

    private static boolean passesRows(PlanNode node) {
        return node instanceof Filter || node instanceof Project || node instanceof Join;
    }

    /// The aggregate by the `kept` keys, joined with dimensions as their columns are asked for.
    private final class Groups {
        private final List<Integer> kept;
        private final Map<TableColumn, Integer> positions = new HashMap<>();
        private PlanNode plan;

        Groups(List<Integer> kept) {
            this.kept = kept;
            plan = new Aggregate(aggregate.input(), kept, aggregate.calls());
            kept.forEach(key ->
                    sourceOf(aggregate.input(), key).ifPresent(source -> positions.put(source, kept.indexOf(key))));
        }

        int columnOf(int key) {
            return kept.contains(key)
                    ? kept.indexOf(key)
                    : positionOf(
                            sourceOf(aggregate.input(), key).orElseThrow(),
                            lookUpOf(key, kept).orElseThrow());
        }

        private int positionOf(TableColumn column, @Nullable LookUp lookUp) {
            if (lookUp != null && !positions.containsKey(column)) {
                int value = positionOf(lookUp.value(), lookUp.via());
                int width = Nodes.width(plan);
                // A copy, so that an aggregate further up still finds each scan once.
                Scan scan = copyOf(column.scan());
                List<Expression> both = Nodes.columnsOf(List.of(plan, scan));
                Expression found = Conditions.equal(
                        both.get(value), both.get(width + lookUp.primaryKey().column()));
                plan = Nodes.join(Join.Kind.INNER, plan, scan, List.of(found));
                Nodes.range(0, Nodes.width(scan))
                        .forEach(i -> positions.putIfAbsent(new TableColumn(column.use(), i), width + i));
            }
            return requireNonNull(positions.get(column));
        }

        private static Scan copyOf(Scan scan) {
            return new Scan(scan.table(), scan.tableName(), scan.dimension(), scan.ordinals(), scan.columns());
        }
    }
}
