package dev.mart.server.planner.distribute;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression.Constant;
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
import dev.mart.common.type.Value;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Turns a logical plan whose joins are in order into a physical one. Working upwards, it keeps track of where the
/// rows are, and adds an exchange only where a step needs them elsewhere.
public final class Distributor {
    private static final double MANY_ROWS = 100_000;

    private final Guarantees guarantees;
    private final Estimator estimator;
    private final JoinPlacer joins;
    private final AggregatePlacer aggregates;
    private final IdentityHashMap<PlanNode, Placed> known = new IdentityHashMap<>();
    private final Map<Integer, Spread> shared = new HashMap<>();

    public Distributor(Guarantees guarantees, Estimator estimator, JoinCosts costs) {
        this.guarantees = guarantees;
        this.estimator = estimator;
        joins = new JoinPlacer(guarantees, estimator, costs);
        aggregates = new AggregatePlacer(estimator);
    }

    public Placed place(PlanNode logical) {
        Placed placed = known.get(logical);
        if (placed == null) {
            placed = compute(logical);
            known.put(logical, placed);
        }
        return placed;
    }

    /// Places the input of a [Shared] node, and notes what its [Reread]s will find.
    public PlanNode share(int id, PlanNode logical) {
        Placed placed = place(logical);
        shared.put(id, placed.spread().computedOnce());
        var _ = estimator.of(new Shared(id, logical));
        return placed.node();
    }

    private Placed compute(PlanNode node) {
        return switch (node) {
            case Scan scan ->
                new Placed(
                        scan,
                        scan.dimension()
                                ? Spread.EVERYWHERE
                                : Spread.by(guarantees.definition(scan).fragmentBy())
                                        .select(scan.ordinals()));
            case Values _, Listing _ ->
                new Placed(node, Nodes.isDeterministic(node) ? Spread.EVERYWHERE : Spread.ONE_NODE);
            case Filter filter -> over(node, place(filter.input()), UnaryOperator.identity());
            case Project project ->
                over(
                        node,
                        place(project.input()),
                        spread -> spread.select(project.expressions().stream()
                                .map(Spread::hashedColumn)
                                .toList()));
            case Series series -> over(node, place(series.input()), Spread::computedOnce);
            case Expand expand ->
                over(
                        node,
                        place(expand.input()),
                        spread -> spread.select(List.of()).computedOnce());
            case Window window ->
                over(node, place(window.input()).groupedBy(window.partition()), UnaryOperator.identity());
            case Sort sort -> over(node, place(sort.input()).gathered(), UnaryOperator.identity());
            case Join join -> joins.place(join, place(join.left()), place(join.right()));
            case Aggregate(var input, var keys, var calls, var _) -> aggregates.place(place(input), keys, calls);
            case Limit limit -> limit(limit);
            case Union union -> union(union);
            case Reread reread ->
                new Placed(reread, requireNonNull(shared.get(reread.id())).select(reread.ordinals()));
            case Exchange _, Lateral _, Shared _ ->
                throw new IllegalArgumentException(
                        "cannot distribute a " + node.getClass().getSimpleName());
        };
    }

    /// Runs a step that has one input where that input is.
    private static Placed over(PlanNode node, Placed input, UnaryOperator<Spread> change) {
        Spread spread = change.apply(input.spread());
        return new Placed(
                Nodes.withInputs(node, List.of(input.node())),
                Nodes.isDeterministic(node) ? spread : spread.computedOnce());
    }

    /// Each worker keeps only the rows that could be among the first of all.
    private Placed limit(Limit limit) {
        if (limit.input() instanceof Project project) {
            return place(Nodes.withInputs(project, List.of(Nodes.withInputs(limit, project.inputs()))));
        }
        UnaryOperator<PlanNode> order = rows -> limit.input() instanceof Sort sort ? new Sort(rows, sort.keys()) : rows;
        Placed input = place(limit.input() instanceof Sort sort ? sort.input() : limit.input());
        boolean bounded = !Conditions.isNull(limit.count());
        if (input.spread().isOnWorkers() && bounded && Nodes.isDeterministic(limit) && !keepsMost(limit)) {
            input = input.then(rows -> new Limit(order.apply(rows), limit.offset(), limit.count(), true));
        }
        return input.gathered().then(rows -> Nodes.withInputs(limit, List.of(order.apply(rows))));
    }

    /// Whether the workers would sort many rows only to send most of them, to be sorted again.
    private boolean keepsMost(Limit limit) {
        double kept = Stream.of(limit.offset(), limit.count())
                .mapToDouble(
                        rows -> rows instanceof Constant constant && constant.value() instanceof Value.Int64(long count)
                                ? count
                                : 0)
                .sum();
        return limit.input() instanceof Sort && kept > Math.max(MANY_ROWS, estimator.rows(limit.input()) / 4);
    }

    /// If any input is on the workers, the others are sent to them, so that each of their rows is still there once.
    private Placed union(Union union) {
        List<Placed> inputs = union.inputs().stream().map(this::place).toList();
        if (inputs.stream().noneMatch(input -> input.spread().isOnWorkers())) {
            return new Placed(
                    Nodes.withInputs(union, inputs.stream().map(Placed::node).toList()), Spread.ONE_NODE);
        }
        List<Placed> spread = inputs.stream()
                .map(input -> input.spread().isOnWorkers() ? input : input.repartitioned(List.of(Conditions.bigint(0))))
                .toList();
        return new Placed(
                Nodes.withInputs(union, spread.stream().map(Placed::node).toList()),
                spread.stream().map(Placed::spread).reduce(Distributor::common).orElseThrow());
    }

    private static Spread common(Spread first, Spread second) {
        return first.key().size() == second.key().size()
                ? new Spread(
                        Spread.Place.WORKERS,
                        Streams.zip(
                                        first.key().stream(),
                                        second.key().stream(),
                                        (a, b) -> Set.copyOf(Sets.intersection(a, b)))
                                .toList())
                : Spread.ANYHOW;
    }
}
