package dev.mart.common.plan;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Walks and rewrites plans.
public final class Plans {
    private Plans() {}

    /// A copy of `node` with `rewrite` applied to each input, in order. The new inputs must have the same columns.
    public static PlanNode mapInputs(PlanNode node, UnaryOperator<PlanNode> rewrite) {
        return map(node, rewrite, UnaryOperator.identity());
    }

    /// A copy of `node` with `rewrite` applied to each of its own expressions.
    public static PlanNode mapExpressions(PlanNode node, UnaryOperator<Expression> rewrite) {
        return map(node, UnaryOperator.identity(), rewrite);
    }

    /// The node's own expressions.
    public static List<Expression> expressions(PlanNode node) {
        List<Expression> expressions = new ArrayList<>();
        var _ = mapExpressions(node, expression -> {
            expressions.add(expression);
            return expression;
        });
        return expressions;
    }

    /// `root` and all the nodes below it, parents first. The plans of subqueries are not entered.
    public static Stream<PlanNode> nodes(PlanNode root) {
        return Streams.stream(Traverser.forTree(PlanNode::inputs).depthFirstPreOrder(root));
    }

    /// A copy of `node` with its inputs and its own expressions rewritten.
    public static PlanNode map(PlanNode node, UnaryOperator<PlanNode> plans, UnaryOperator<Expression> expressions) {
        return switch (node) {
            case Scan scan ->
                new Scan(scan.table(), scan.tableName(), scan.dimension(), scan.ordinals(), scan.columns());
            case Listing listing -> new Listing(listing.name(), listing.columns(), listing.rows(), listing.values());
            case Values(var columns, var rows) -> new Values(columns, mapAll(rows, row -> mapAll(row, expressions)));
            case Filter(var input, var condition) -> new Filter(plans.apply(input), expressions.apply(condition));
            case Project(var input, var outputs, var names) ->
                new Project(plans.apply(input), mapAll(outputs, expressions), names);
            case Join(var kind, var strategy, var left, var right, var keys, var condition) ->
                new Join(
                        kind,
                        strategy,
                        plans.apply(left),
                        plans.apply(right),
                        mapAll(keys, key -> map(key, expressions)),
                        expressions.apply(condition));
            case Lateral(var kind, var left, var right, var arguments, var condition) ->
                new Lateral(
                        kind,
                        plans.apply(left),
                        plans.apply(right),
                        mapAll(arguments, expressions),
                        expressions.apply(condition));
            case Aggregate(var input, var keys, var calls, var reach) ->
                new Aggregate(plans.apply(input), keys, calls, reach);
            case Sort(var input, var keys) -> new Sort(plans.apply(input), keys);
            case Limit(var input, var offset, var count, var partial) ->
                new Limit(plans.apply(input), expressions.apply(offset), expressions.apply(count), partial);
            case Union(var inputs, var columns) -> new Union(mapAll(inputs, plans), columns);
            case Exchange(var kind, var input, var keys) -> new Exchange(kind, plans.apply(input), keys);
            case Window(var input, var partition, var order, var calls) ->
                new Window(plans.apply(input), partition, order, mapAll(calls, call -> map(call, expressions)));
            case Series(var input, var start, var stop, var step, var zone, var result) ->
                new Series(
                        plans.apply(input),
                        expressions.apply(start),
                        expressions.apply(stop),
                        expressions.apply(step),
                        zone == null ? null : expressions.apply(zone),
                        result);
            case Shared(int id, var input) -> new Shared(id, plans.apply(input));
            case Reread(int id, var ordinals, var columns) -> new Reread(id, ordinals, columns);
            case Expand(var input, var keys, var sets) -> new Expand(plans.apply(input), keys, sets);
        };
    }

    private static Join.Key map(Join.Key key, UnaryOperator<Expression> rewrite) {
        return new Join.Key(rewrite.apply(key.left()), rewrite.apply(key.right()), key.nullSafe());
    }

    private static WindowCall map(WindowCall call, UnaryOperator<Expression> rewrite) {
        Frame old = call.frame();
        Frame frame = new Frame(old.unit(), map(old.start(), rewrite), map(old.end(), rewrite), old.exclusion());
        return switch (call) {
            case WindowCall.Positional(var kind, var arguments, var _, var result) ->
                new WindowCall.Positional(kind, arguments, frame, result);
            case WindowCall.Aggregated aggregated -> new WindowCall.Aggregated(aggregated.call(), frame);
        };
    }

    private static Frame.Bound map(Frame.Bound bound, UnaryOperator<Expression> rewrite) {
        return bound instanceof Frame.Offset(var amount, var following, var zone)
                ? new Frame.Offset(rewrite.apply(amount), following, zone == null ? null : rewrite.apply(zone))
                : bound;
    }

    private static <T> List<T> mapAll(List<T> items, UnaryOperator<T> rewrite) {
        return items.stream().map(rewrite).toList();
    }
}
