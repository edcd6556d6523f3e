package dev.mart.server.planner.estimate;

import static java.util.Objects.requireNonNull;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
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
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Estimates the nodes of logical and physical plans for one statement's parameters, and remembers its answers.
public final class Estimator {
    /// The rows expected of a series whose bounds are not constants.
    private static final double UNKNOWN_SERIES = 100;

    private final Catalog catalog;
    private final List<Value> parameters;
    private final IdentityHashMap<PlanNode, Estimate> known = new IdentityHashMap<>();
    private final Map<Integer, Estimate> shared = new HashMap<>();

    public Estimator(Catalog catalog, List<Value> parameters) {
        this.catalog = catalog;
        this.parameters = parameters;
    }

    public double rows(PlanNode node) {
        return of(node).rows();
    }

    /// A [Shared] node must be estimated before its [Reread]s are.
    public Estimate of(PlanNode node) {
        Estimate estimate = known.get(node);
        if (estimate == null) {
            estimate = compute(node);
            known.put(node, estimate);
        }
        return estimate;
    }

    /// The share of rows like `input` for which `condition` is true.
    public double share(Estimate input, Expression condition) {
        return Selectivity.of(input, Conditions.folded(condition, parameters));
    }

    private Estimate compute(PlanNode node) {
        return switch (node) {
            case Scan scan ->
                TableEstimates.of(catalog.table(scan.table()).orElseThrow()).select(scan.ordinals());
            case Shared(int id, var input) -> {
                shared.put(id, of(input));
                yield of(input);
            }
            case Reread reread -> requireNonNull(shared.get(reread.id())).select(reread.ordinals());
            case Listing listing -> extend(List.of(), node, listing.rows());
            case Values values -> extend(List.of(), node, values.rows().size());
            case Filter filter ->
                Selectivity.filter(of(filter.input()), Conditions.folded(filter.condition(), parameters));
            case Project(var input, var expressions, var _) ->
                new Estimate(
                        rows(input), expressions.stream().map(of(input)::of).toList());
            case Join join -> join(join);
            case Aggregate(var input, var keys, var calls, var _) -> {
                double groups = of(input).groups(keys);
                // Many groups have the same count or total.
                List<ColumnEstimate> results = Collections.nCopies(
                        calls.size(), new ColumnEstimate(Math.sqrt(groups), groups, 0, Double.NaN, Double.NaN));
                yield new Estimate(
                        groups,
                        Nodes.concat(keys.stream().map(of(input).columns()::get).toList(), results));
            }
            case Sort _, Exchange _ -> of(node.inputs().getFirst());
            case Limit limit -> {
                double count = numberOf(limit.count());
                yield count < rows(limit.input())
                        ? new Estimate(count, of(limit.input()).columns())
                        : of(limit.input());
            }
            case Union union -> union(union);
            case Window window -> extend(of(window.input()).columns(), node, rows(window.input()));
            case Series series -> {
                double length = (numberOf(series.stop()) - numberOf(series.start())) / numberOf(series.step()) + 1;
                yield extend(
                        of(series.input()).columns(),
                        node,
                        rows(series.input()) * (Double.isNaN(length) ? UNKNOWN_SERIES : length));
            }
            case Expand(var input, var keys, var sets) -> {
                List<ColumnEstimate> columns = new ArrayList<>(of(input).columns());
                keys.forEach(key -> columns.add(columns.get(key)));
                columns.add(ColumnEstimate.ofDistinct(sets.size()));
                yield new Estimate(rows(input) * sets.size(), columns);
            }
            case Lateral _ ->
                throw new IllegalArgumentException("lateral joins are removed before anything is estimated");
        };
    }

    private Estimate join(Join join) {
        Estimate left = of(join.left());
        Estimate right = of(join.right());
        JoinCondition condition = JoinCondition.of(join);
        List<ColumnEstimate> columns = new ArrayList<>(Nodes.concat(left.columns(), right.columns()));
        double restShare = share(new Estimate(1, columns), Expressions.allOf(condition.rest()));
        int leftWidth = left.columns().size();
        List<JoinSize.KeyValues> keys = new ArrayList<>();
        for (Join.Key key : condition.keys()) {
            JoinSize.KeyValues values = new JoinSize.KeyValues(left.of(key.left()), right.of(key.right()));
            keys.add(values);
            // A side that loses its unmatched rows is left with no key that the other lacks.
            if (!join.kind().keepsUnmatchedLeft() && key.left() instanceof ColumnRef column) {
                columns.set(
                        column.index(),
                        values.left().narrowedTo(Math.min(values.right().distinct(), right.rows())));
            }
            if (!join.kind().keepsUnmatchedRight() && key.right() instanceof ColumnRef column) {
                columns.set(
                        leftWidth + column.index(),
                        values.right().narrowedTo(Math.min(values.left().distinct(), left.rows())));
            }
        }
        double rows = JoinSize.rows(join.kind(), left.rows(), right.rows(), keys, restShare);
        return switch (join.kind()) {
            case INNER, LEFT, RIGHT, FULL, SINGLE -> new Estimate(rows, columns);
            case SEMI, ANTI, MARK -> extend(columns.subList(0, leftWidth), join, rows);
            case RIGHT_SEMI, RIGHT_ANTI -> new Estimate(rows, columns.subList(leftWidth, columns.size()));
        };
    }

    private Estimate union(Union union) {
        List<Estimate> inputs = union.inputs().stream().map(this::of).toList();
        return new Estimate(
                inputs.stream().mapToDouble(Estimate::rows).sum(),
                IntStream.range(0, union.columns().size())
                        .mapToObj(column -> ColumnEstimate.ofDistinct(inputs.stream()
                                .mapToDouble(
                                        input -> input.columns().get(column).distinct())
                                .sum()))
                        .toList());
    }

    /// The estimate of a node whose columns after `first` are new, and may differ in every row.
    private static Estimate extend(List<ColumnEstimate> first, PlanNode node, double rows) {
        ColumnEstimate computed = ColumnEstimate.ofDistinct(Estimate.bounded(rows));
        return new Estimate(rows, Nodes.concat(first, Collections.nCopies(Nodes.width(node) - first.size(), computed)));
    }

    private double numberOf(Expression expression) {
        return Ranges.numberOf(Conditions.folded(expression, parameters));
    }
}
