package dev.mart.server.planner;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Value;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.List;

/// The physical plans of recent statements, by shape. A plan is used for as long as no DDL has run and the sizes
/// that it was made for roughly hold.
final class PlanCache {
    /// Bounds the cache by the nodes and expressions that it holds, which take about a hundred bytes each.
    private static final int MAX_STEPS = 200_000;

    private static final int STEP_BYTES = 100;
    private static final double TABLE_TOLERANCE = 2;
    private static final double FILTER_TOLERANCE = 8;

    private final Cache<Key, Entry> plans = Caffeine.newBuilder()
            .maximumWeight(MAX_STEPS)
            .executor(Runnable::run)
            .weigher((Key key, Entry entry) -> steps(key.shape()) + steps(entry.plan()))
            .build();

    private record Key(PlanNode shape, Object definitions, PlannerSettings settings) {}

    private record Entry(PlanNode plan, List<Assumption> assumptions) {}

    /// That `node` gives `rows` rows, to within a factor of `tolerance`.
    private record Assumption(PlanNode node, double rows, double tolerance) {
        boolean holds(Estimator estimator) {
            double ratio = estimator.rows(node) / rows;
            return ratio <= tolerance && ratio >= 1 / tolerance;
        }
    }

    PlanNode planFor(Shape shape, Catalog catalog, PlannerSettings settings) {
        Key key = new Key(shape.plan(), catalog.definitions(), settings);
        Estimator estimator = new Estimator(catalog, shape.parameters());
        if (!shape.lasting()) {
            return new Optimizer(catalog, estimator, settings).optimize(shape.plan());
        }
        Entry known = plans.getIfPresent(key);
        if (known != null && known.assumptions().stream().allMatch(assumption -> assumption.holds(estimator))) {
            return known.plan();
        }
        PlanNode plan = new Optimizer(catalog, estimator, settings).optimize(shape.plan());
        plans.put(key, new Entry(plan, assumptionsOf(plan, estimator)));
        return plan;
    }

    /// A star join adapts to its literals as it runs. A plan that indexes or moves the rows of a fact table does
    /// not, so it also depends on how much each filter keeps.
    private static List<Assumption> assumptionsOf(PlanNode plan, Estimator estimator) {
        boolean rigid = Plans.nodes(plan).anyMatch(node -> node instanceof Join join && Nodes.readsFacts(join.right()));
        return Plans.nodes(plan)
                .filter(node -> node instanceof Scan || (rigid && node instanceof Filter(Scan _, var _)))
                .map(node -> new Assumption(
                        node, estimator.rows(node), node instanceof Scan ? TABLE_TOLERANCE : FILTER_TOLERANCE))
                .toList();
    }

    private static int steps(PlanNode plan) {
        return Plans.nodes(plan)
                .mapToInt(node -> 1
                        + Nodes.width(node)
                        + Conditions.size(Plans.expressions(node))
                        + Plans.expressions(node).stream()
                                        .mapToInt(PlanCache::textBytes)
                                        .sum()
                                / STEP_BYTES)
                .sum();
    }

    /// A function of the catalog carries its part of that as one large constant.
    private static int textBytes(Expression expression) {
        return expression instanceof Expression.Constant(Value.Text(String text), var _)
                ? text.length()
                : Expressions.operands(expression).stream()
                        .mapToInt(PlanCache::textBytes)
                        .sum();
    }
}
