package dev.mart.server.planner.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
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
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.IntUnaryOperator;

/// Drops the columns, calls and joins whose results nothing reads, in a logical or a physical plan. Every node of the
/// result is new and occurs once, as the engine needs: it tells nodes apart by identity.
public final class ColumnPruner {
    private final Guarantees guarantees;

    /// A plan that has at least the needed columns of another. `positions` says where each of those is now.
    private record Pruned(PlanNode node, Map<Integer, Integer> positions) {
        /// A node whose columns were those at `columns`.
        static Pruned of(PlanNode node, List<Integer> columns) {
            Map<Integer, Integer> positions = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                positions.put(columns.get(i), i);
            }
            return new Pruned(node, positions);
        }

        int position(int column) {
            return requireNonNull(positions.get(column));
        }

        List<Integer> positions(Collection<Integer> columns) {
            return columns.stream().map(this::position).toList();
        }

        Expression rewrite(Expression expression) {
            return Conditions.renumber(expression, this::position);
        }

        Pruned under(PlanNode parent) {
            return new Pruned(parent, positions);
        }

        /// `parent`, which gives this plan's columns and then the ones that were at `added`.
        Pruned under(PlanNode parent, List<Integer> added) {
            Map<Integer, Integer> all = new HashMap<>(positions);
            int width = Nodes.width(node);
            for (int i = 0; i < added.size(); i++) {
                all.put(added.get(i), width + i);
            }
            return new Pruned(parent, all);
        }
    }

    public ColumnPruner(Guarantees guarantees) {
        this.guarantees = guarantees;
    }

    /// An equivalent plan, with the same columns.
    public PlanNode prune(PlanNode plan) {
        List<Integer> all = Nodes.range(0, Nodes.width(plan));
        Pruned pruned = prune(plan, ImmutableSortedSet.copyOf(all));
        return select(pruned.node(), pruned.positions(all));
    }

    private Pruned prune(PlanNode node, SortedSet<Integer> needed) {
        List<Integer> kept = List.copyOf(needed);
        return switch (node) {
            case Scan scan ->
                Pruned.of(
                        new Scan(
                                scan.table(),
                                scan.tableName(),
                                scan.dimension(),
                                pick(scan.ordinals(), kept),
                                pick(scan.columns(), kept)),
                        kept);
            case Reread(int id, var ordinals, var columns) ->
                Pruned.of(new Reread(id, pick(ordinals, kept), pick(columns, kept)), kept);
            case Listing(var name, var columns, int rows, var values) ->
                Pruned.of(new Listing(name, pick(columns, kept), rows, pick(values, kept)), kept);
            case Values(var columns, var rows) ->
                Pruned.of(
                        new Values(
                                pick(columns, kept),
                                rows.stream().map(row -> pick(row, kept)).toList()),
                        kept);
            case Union(var inputs, var columns) -> {
                List<PlanNode> narrowed = inputs.stream()
                        .map(input -> prune(input, needed))
                        .map(input -> select(input.node(), input.positions(kept)))
                        .toList();
                yield Pruned.of(new Union(narrowed, pick(columns, kept)), kept);
            }
            case Filter(var source, var condition) -> {
                Pruned input = prune(source, plus(needed, columnsOf(List.of(condition))));
                yield input.under(Nodes.filter(input.node(), Expressions.conjuncts(input.rewrite(condition))));
            }
            case Limit limit -> {
                Pruned input = prune(limit.input(), needed);
                yield input.under(Nodes.withInputs(limit, List.of(input.node())));
            }
            case Sort(var source, var keys) -> {
                Pruned input = narrow(source, plus(needed, Calls.columnsOf(keys)));
                yield input.under(new Sort(input.node(), Calls.renumber(keys, input::position)));
            }
            case Exchange(var kind, var source, var keys) -> {
                Pruned input = narrow(source, plus(needed, keys));
                yield input.under(new Exchange(kind, input.node(), input.positions(keys)));
            }
            case Series series -> {
                int width = Nodes.width(series.input());
                Pruned input =
                        narrow(series.input(), plus(needed.headSet(width), columnsOf(Plans.expressions(series))));
                yield input.under(Plans.map(series, _ -> input.node(), input::rewrite), List.of(width));
            }
            case Expand(var source, var keys, var sets) -> {
                int width = Nodes.width(source);
                Pruned input = narrow(source, plus(needed.headSet(width), keys));
                // Two keys stay two, even if they are copies of one column.
                Pruned apart = Pruned.of(
                        select(input.node(), input.positions(input.positions().keySet())),
                        List.copyOf(input.positions().keySet()));
                yield apart.under(
                        new Expand(
                                apart.node(),
                                apart.positions(keys),
                                sets.stream().map(apart::positions).toList()),
                        Nodes.range(width, width + keys.size() + 1));
            }
            case Project project -> project(project, kept);
            case Aggregate aggregate -> aggregate(aggregate, needed);
            case Window window -> window(window, needed);
            case Join join -> join(join, needed);
            case Lateral _, Shared _ ->
                throw new IllegalArgumentException(
                        "cannot prune a " + node.getClass().getSimpleName());
        };
    }

    /// Prunes the input of a step that would copy, keep or have made any column it is given.
    private Pruned narrow(PlanNode node, SortedSet<Integer> needed) {
        Pruned pruned = prune(node, needed);
        List<Integer> kept =
                pruned.positions(needed).stream().distinct().sorted().toList();
        return new Pruned(
                select(pruned.node(), kept), Maps.toMap(needed, column -> kept.indexOf(pruned.position(column))));
    }

    private Pruned project(Project project, List<Integer> kept) {
        List<Expression> expressions = pick(project.expressions(), kept);
        Pruned input = prune(project.input(), columnsOf(expressions));
        if (expressions.stream().allMatch(ColumnRef.class::isInstance)) {
            return new Pruned(
                    input.node(),
                    Maps.toMap(
                            kept,
                            column -> input.position(
                                    ((ColumnRef) project.expressions().get(column)).index())));
        }
        return Pruned.of(
                Nodes.project(
                        input.node(), expressions.stream().map(input::rewrite).toList()),
                kept);
    }

    private Pruned aggregate(Aggregate aggregate, SortedSet<Integer> needed) {
        int keyCount = aggregate.keys().size();
        List<Integer> results = List.copyOf(needed.tailSet(keyCount));
        if (keyCount == 0 && results.isEmpty()) {
            return Pruned.of(Nodes.withInputs(Nodes.ONE_ROW, List.of()), List.of());
        }
        List<AggregateCall> calls = results.stream()
                .map(result -> aggregate.calls().get(result - keyCount))
                .toList();
        SortedSet<Integer> read = plus(
                aggregate.keys(),
                calls.stream().flatMap(call -> Calls.columnsOf(call).stream()).toList());
        // Grouping sets stay directly below their aggregate, where GroupingSets looks for them.
        Pruned input =
                aggregate.input() instanceof Expand ? prune(aggregate.input(), read) : narrow(aggregate.input(), read);
        return Pruned.of(
                new Aggregate(
                        input.node(),
                        input.positions(aggregate.keys()),
                        calls.stream()
                                .map(call -> Calls.renumber(call, input::position))
                                .toList(),
                        aggregate.reach()),
                Nodes.concat(Nodes.range(0, keyCount), results));
    }

    private Pruned window(Window window, SortedSet<Integer> needed) {
        int width = Nodes.width(window.input());
        List<Integer> results = List.copyOf(needed.tailSet(width));
        if (results.isEmpty()) {
            return prune(window.input(), needed);
        }
        List<WindowCall> calls = results.stream()
                .map(result -> window.calls().get(result - width))
                .toList();
        SortedSet<Integer> read =
                plus(needed.headSet(width), Nodes.concat(window.partition(), Calls.columnsOf(window.order())));

        Pruned input = narrow(
                window.input(),
                plus(
                        read,
                        calls.stream()
                                .flatMap(call -> call.arguments().stream())
                                .toList()));
        return input.under(
                new Window(
                        input.node(),
                        input.positions(window.partition()),
                        Calls.renumber(window.order(), input::position),
                        calls.stream()
                                .map(call -> Calls.renumber(call, input::position))
                                .toList()),
                results);
    }

    private Pruned join(Join join, SortedSet<Integer> needed) {
        Join.Kind kind = join.kind();
        int leftWidth = Nodes.width(join.left());
        boolean logical = join.strategy() == Join.Strategy.UNDECIDED;
        if (logical
                && needed.tailSet(leftWidth).isEmpty()
                && (kind == Join.Kind.MARK || (kind == Join.Kind.LEFT && guarantees.matchesOnce(join)))) {
            return prune(join.left(), needed);
        }
        // From here on, columns are numbered as the condition sees them: the left ones, then the right ones.
        int outputShift = kind == Join.Kind.RIGHT_SEMI || kind == Join.Kind.RIGHT_ANTI ? leftWidth : 0;
        List<Expression> read = new ArrayList<>(List.of(join.condition()));
        join.keys().forEach(key -> read.addAll(List.of(key.left(), Conditions.shift(key.right(), leftWidth))));
        SortedSet<Integer> given = kind == Join.Kind.MARK ? needed.headSet(leftWidth) : needed;
        SortedSet<Integer> used = plus(
                columnsOf(read),
                given.stream().map(column -> column + outputShift).toList());
        Pruned left = narrow(join.left(), used.headSet(leftWidth));
        Pruned right = narrow(
                join.right(),
                plus(
                        List.of(),
                        used.tailSet(leftWidth).stream()
                                .map(column -> column - leftWidth)
                                .toList()));
        int newLeftWidth = Nodes.width(left.node());
        IntUnaryOperator position = column ->
                column < leftWidth ? left.position(column) : newLeftWidth + right.position(column - leftWidth);
        Join pruned = new Join(
                kind,
                join.strategy(),
                left.node(),
                right.node(),
                join.keys().stream()
                        .map(key -> new Join.Key(left.rewrite(key.left()), right.rewrite(key.right()), key.nullSafe()))
                        .toList(),
                Conditions.renumber(join.condition(), position));
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL, SINGLE -> new Pruned(pruned, Maps.toMap(needed, position::applyAsInt));
            case SEMI, ANTI -> left.under(pruned);
            case RIGHT_SEMI, RIGHT_ANTI -> right.under(pruned);
            case MARK -> left.under(pruned, List.of(leftWidth));
        };
    }

    /// Picks columns without stacking one projection on another, unless that would compute something twice.
    private static PlanNode select(PlanNode node, List<Integer> columns) {
        return node instanceof Project project && Set.copyOf(columns).size() == columns.size()
                ? Nodes.project(project.input(), pick(project.expressions(), columns))
                : Nodes.select(node, columns);
    }

    private static SortedSet<Integer> columnsOf(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(
                        expression -> Expressions.columnsOf(expression).stream().boxed())
                .collect(ImmutableSortedSet.toImmutableSortedSet(Comparator.naturalOrder()));
    }

    private static SortedSet<Integer> plus(Collection<Integer> some, Collection<Integer> more) {
        return ImmutableSortedSet.copyOf(Iterables.concat(some, more));
    }

    private static <T> List<T> pick(List<T> items, List<Integer> positions) {
        return positions.stream().map(items::get).toList();
    }
}
