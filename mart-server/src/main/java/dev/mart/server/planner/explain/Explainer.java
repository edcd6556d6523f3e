package dev.mart.server.planner.explain;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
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
import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Writes a physical plan as an indented tree, one line for each step that does more than pick columns.
public final class Explainer {
    private final PlanNode root;
    private final Estimator estimator;
    private final ColumnLabels labels;
    private final ReduceSideReason reasons;
    private final @Nullable Function<PlanNode, OperatorProfile> profiles;
    private final List<Integer> sharedIds = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();

    /// `profiles` says what each step did, if the plan has been run.
    public Explainer(
            PlanNode root,
            List<Value> parameters,
            Catalog catalog,
            @Nullable Function<PlanNode, OperatorProfile> profiles) {
        this.root = root;
        this.profiles = profiles;
        estimator = new Estimator(catalog, parameters);
        labels = new ColumnLabels(root, parameters);
        reasons = new ReduceSideReason(new Guarantees(catalog));
    }

    public List<String> lines() {
        if (lines.isEmpty()) {
            write(root, 0);
        }
        return List.copyOf(lines);
    }

    private void write(PlanNode node, int depth) {
        if (node instanceof Project project && Nodes.isSelection(project)) {
            write(project.input(), depth);
            return;
        }
        String indent = "  ".repeat(depth);
        lines.add(String.format(
                Locale.ROOT,
                "%s%s  (rows=%.0f)%s",
                indent,
                describe(node),
                estimator.rows(node),
                profiles == null ? "" : measurements(node, profiles.apply(node))));
        if (node instanceof Join join && join.strategy() == Join.Strategy.REDUCE_SIDE) {
            reasons.of(join).forEach(reason -> lines.add(indent + "| " + reason));
        }
        node.inputs().forEach(input -> write(input, depth + 1));
    }

    private static String measurements(PlanNode node, OperatorProfile profile) {
        return String.format(
                Locale.ROOT,
                " (actual rows=%d time=%.3f ms%s%s)",
                profile.rows(),
                (double) profile.nanos() / 1e6,
                node instanceof Exchange ? " sent=" + profile.sentBytes() + " bytes" : "",
                profile.spilledBytes() > 0 ? " spilled=" + profile.spilledBytes() + " bytes" : "");
    }

    private String describe(PlanNode node) {
        SqlText text = labels.over(node.inputs());
        return switch (node) {
            case Scan scan ->
                "Scan " + (scan.dimension() ? "dimension " : "") + scan.tableName()
                        + (labels.aliasOf(scan).equals(scan.tableName()) ? "" : " as " + labels.aliasOf(scan))
                        + clause(": ", scan.columns().stream().map(Column::name));
            case Listing listing -> "System Table " + listing.name();
            case Values _ -> "Values";
            case Shared shared -> {
                sharedIds.add(shared.id());
                yield "Keep as #" + sharedIds.size();
            }
            case Reread reread -> "Reread #" + (sharedIds.indexOf(reread.id()) + 1);
            case Filter filter -> "Filter: " + text.of(filter.condition());
            case Project project ->
                "Compute"
                        + clause(
                                ": ",
                                project.expressions().stream()
                                        .filter(output -> !(output instanceof ColumnRef))
                                        .map(text::of));
            case Join join -> describe(join, text);
            case Aggregate(var _, var keys, var calls, var _) ->
                "Aggregate" + clause(" by ", text.columns(keys))
                        + clause(": ", calls.stream().map(text::of));
            case Sort sort -> "Sort: " + text.order(sort.keys());
            case Limit limit ->
                (limit.partial() ? "Limit on each worker" : "Limit")
                        + bound(": ", limit.count(), text)
                        + bound(" offset ", limit.offset(), text);
            case Union _ -> "Union all";
            case Exchange exchange ->
                switch (exchange.kind()) {
                    case GATHER -> "Gather";
                    case BROADCAST -> "Broadcast";
                    case REPARTITION -> "Repartition by " + text.columns(exchange.keys());
                };
            case Window(var _, var partition, var order, var calls) ->
                "Window" + clause(" by ", text.columns(partition)) + clause(" in order of ", text.order(order))
                        + clause(": ", calls.stream().map(text::of));
            case Series series ->
                "Series from " + text.of(series.start()) + " to " + text.of(series.stop()) + " by "
                        + text.of(series.step());
            case Expand expand ->
                "Grouping sets" + clause(": ", expand.sets().stream().map(set -> "(" + text.columns(set) + ")"));
            case Lateral _ -> throw new IllegalArgumentException("a physical plan has no lateral joins");
        };
    }

    private String describe(Join join, SqlText text) {
        int leftWidth = Nodes.width(join.left());
        List<Expression> keys = join.keys().stream()
                .<Expression>map(key -> new Comparison(
                        key.nullSafe() ? ComparisonOperator.NOT_DISTINCT : ComparisonOperator.EQUAL,
                        key.left(),
                        Conditions.shift(key.right(), leftWidth)))
                .toList();
        List<Expression> condition = Nodes.concat(keys, Expressions.conjuncts(join.condition()));
        String kind = join.kind() == Join.Kind.INNER && condition.isEmpty()
                ? "cross"
                : SqlText.lowerCase(join.kind()).replace('_', ' ');
        return "Join " + SqlText.lowerCase(join.strategy()).replace('_', '-') + ", " + kind
                + (condition.isEmpty() ? "" : ": " + text.of(Expressions.allOf(condition)));
    }

    private static String bound(String prefix, Expression bound, SqlText text) {
        return Conditions.isNull(bound) ? "" : prefix + text.of(bound);
    }

    private static String clause(String prefix, Stream<String> items) {
        return clause(prefix, items.collect(Collectors.joining(", ")));
    }

    private static String clause(String prefix, String text) {
        return text.isEmpty() ? "" : prefix + text;
    }
}
