package dev.mart.server.planner.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.OuterRef;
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
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Rewrites a correlated plan to give its rows for all outer rows at once. Each row gets further columns, its tag,
/// with the outer values that it belongs to. Rows may also come out for values that no outer row has.
///
/// Tags come from an equality that ties each outer value to a column, as `t.k = outer.k` does; failing that, from
/// joining the domain, which is the distinct values that the outer rows have.
final class Unnester {
    private static final double FEW_VALUES = 100;

    private final List<OuterRef> references;
    private final Set<OuterRef> computedWith;
    private final boolean mayTagByEquality;
    private final List<Expression> arguments = new ArrayList<>();
    private final Context context;
    private final PlanNode domain;
    private final Map<Integer, PlanNode> unnestedShared = new HashMap<>();

    /// `allArguments` are what the outer references of `plan` stand for, over the columns of `outer`.
    Unnester(PlanNode plan, PlanNode outer, List<Expression> allArguments, Context context) {
        this.context = context;
        references = OuterRefs.of(plan);
        computedWith = OuterRefs.computedWith(plan);
        references.forEach(reference -> arguments.add(allArguments.get(reference.index())));
        for (OuterRef reference : references) {
            // 1.0 and 1.00 need a run each if the plan can tell them apart. Their text does.
            if (computedWith.contains(reference) && !Conditions.equalMeansSame(reference.type())) {
                arguments.add(new Cast(allArguments.get(reference.index()), SqlType.TEXT, true));
            }
        }
        mayTagByEquality =
                arguments.size() == references.size() && Plans.nodes(plan).noneMatch(Unnester::mayFailOnStrangers);
        domain = context.share(Nodes.distinct(Nodes.project(outer, arguments)));
    }

    /// The outer value that each column of the tag holds.
    List<Expression> tagValues() {
        return arguments;
    }

    /// The columns of `node`, then the tag.
    PlanNode unnest(PlanNode node) {
        if (!OuterRefs.in(node)) {
            return node.equals(Nodes.ONE_ROW) ? domain : Nodes.join(Join.Kind.INNER, node, domain, List.of());
        }
        return switch (node) {
            case Values values -> unnest(Nodes.asProjections(values));
            case Filter filter -> {
                PlanNode input = tagByEquality(filter).orElseGet(() -> unnest(filter.input()));
                yield Nodes.filter(
                        input,
                        resolveAll(Expressions.conjuncts(filter.condition()), input).stream()
                                .filter(conjunct -> !isSettled(conjunct, input))
                                .toList());
            }
            case Project project -> {
                PlanNode input = unnest(project.input());
                yield Nodes.project(input, Nodes.concat(resolveAll(project.expressions(), input), tagOf(input)));
            }
            case Sort sort -> new Sort(unnest(sort.input()), sort.keys());
            case Union union ->
                Nodes.union(union.inputs().stream().map(this::unnest).toList());
            case Aggregate aggregate -> aggregate.keys().isEmpty() ? withEmptyGroups(aggregate) : groups(aggregate);
            case Window window -> {
                PlanNode input = unnest(window.input());
                PlanNode tagged = new Window(
                        input, Nodes.concat(tagColumns(input), window.partition()), window.order(), window.calls());
                yield tagLast(Plans.mapExpressions(tagged, Unnester::requireUncorrelated), input);
            }
            case Series series -> {
                PlanNode input = unnest(series.input());
                yield tagLast(Plans.map(series, _ -> input, expression -> resolve(expression, tagOf(input))), input);
            }
            case Shared(int id, var input) -> {
                if (!unnestedShared.containsKey(id)) {
                    unnestedShared.put(id, context.share(unnest(input)));
                }
                yield requireNonNull(unnestedShared.get(id));
            }
            case Expand expand -> expand(expand);
            case Limit limit -> limit(limit);
            case Join join -> join.kind() == Join.Kind.RIGHT ? unnest(Nodes.asLeftJoin(join)) : join(join);
            case Scan _, Listing _, Reread _, Lateral _, Exchange _ ->
                throw new IllegalArgumentException(
                        "cannot unnest a " + node.getClass().getSimpleName());
        };
    }

    /// As [#unnest], but an aggregate without keys gives no row for outer values that have no input.
    PlanNode groups(Aggregate aggregate) {
        PlanNode input = unnest(aggregate.input());
        int keys = aggregate.keys().size();
        PlanNode grouped = new Aggregate(input, Nodes.concat(aggregate.keys(), tagColumns(input)), aggregate.calls());
        return Nodes.rotate(grouped, keys, keys + arguments.size());
    }

    private PlanNode withEmptyGroups(Aggregate aggregate) {
        PlanNode groups = groups(aggregate);
        Join all = Nodes.join(Join.Kind.LEFT, domain, groups, sameTag(domain, groups));
        List<Expression> columns = Nodes.columnsOf(all);
        List<Expression> results = columns.subList(
                arguments.size(), arguments.size() + aggregate.calls().size());
        return Nodes.project(
                all,
                Nodes.concat(Calls.zeroIfNoRows(aggregate.calls(), results), columns.subList(0, arguments.size())));
    }

    private Optional<PlanNode> tagByEquality(Filter filter) {
        if (!mayTagByEquality || OuterRefs.in(filter.input())) {
            return Optional.empty();
        }
        Map<OuterRef, Expression> equals = new HashMap<>();
        for (Expression conjunct : Conditions.normalize(filter.condition())) {
            if (conjunct instanceof Comparison(var operator, var value, OuterRef reference)
                    && operator == ComparisonOperator.EQUAL
                    && !OuterRefs.in(value)
                    && Conditions.isHarmless(value)
                    && (value.type().equals(reference.type()) || !computedWith.contains(reference))) {
                equals.putIfAbsent(reference, value);
            }
        }
        if (equals.size() < references.size() || asksForFew(filter.input(), equals.values())) {
            return Optional.empty();
        }
        PlanNode tagged = Nodes.append(
                filter.input(),
                references.stream()
                        .map(reference -> requireNonNull(equals.get(reference)))
                        .toList());
        return Optional.of(Nodes.filter(
                tagged, tagOf(tagged).stream().map(Conditions::isNotNull).toList()));
    }

    /// Whether the domain is so small a part of the `values` that it had better pick out the rows first.
    private boolean asksForFew(PlanNode rows, Collection<Expression> values) {
        double asked = context.estimator().rows(domain);
        Estimate estimate = context.estimator().of(rows);
        return asked <= FEW_VALUES
                && values.stream().anyMatch(value -> estimate.of(value).distinct() > asked * FEW_VALUES);
    }

    /// Whether `conjunct` is one of the equalities that [#tagByEquality] made the tag of `input` from.
    private static boolean isSettled(Expression conjunct, PlanNode input) {
        return input instanceof Filter(Project tagged, var notNull)
                && conjunct instanceof Comparison(var operator, var left, var right)
                && operator == ComparisonOperator.EQUAL
                && Conditions.isHarmless(Conditions.inline(conjunct, tagged.expressions()))
                && Conditions.inline(left, tagged.expressions()).equals(Conditions.inline(right, tagged.expressions()))
                && !Collections.disjoint(
                        Expressions.conjuncts(notNull),
                        List.of(Conditions.isNotNull(left), Conditions.isNotNull(right)));
    }

    /// Whether the step could raise an error for rows that no outer row asks for.
    private static boolean mayFailOnStrangers(PlanNode node) {
        return node instanceof Series
                || (node instanceof Join join && join.kind() == Join.Kind.SINGLE)
                || (node instanceof Project project
                        && project.expressions().stream().anyMatch(Functions::canFail));
    }

    private PlanNode join(Join join) {
        Join.Kind kind = join.kind();
        boolean tagsRight = kind == Join.Kind.FULL || OuterRefs.in(join.right());
        boolean tagsLeft = kind != Join.Kind.INNER || !tagsRight || OuterRefs.in(join.left());
        PlanNode left = tagsLeft ? unnest(join.left()) : join.left();
        PlanNode right = tagsRight ? unnest(join.right()) : join.right();
        int leftWidth = Nodes.width(join.left());
        int gap = tagsLeft ? arguments.size() : 0;
        List<Expression> leftTag = tagsLeft ? tagOf(left) : List.of();
        List<Expression> rightTag = tagsRight
                ? tagOf(right).stream()
                        .map(column -> Conditions.shift(column, leftWidth + gap))
                        .toList()
                : List.of();
        List<Expression> tag = tagsLeft ? leftTag : rightTag;
        Expression condition = resolve(
                Conditions.renumber(join.condition(), column -> column < leftWidth ? column : column + gap), tag);
        Join tagged = Nodes.join(
                kind,
                left,
                right,
                Nodes.concat(
                        tagsLeft && tagsRight ? sameTag(left, right) : List.of(), Expressions.conjuncts(condition)));

        List<Expression> columns = Nodes.columnsOf(tagged);
        List<Expression> outputs = new ArrayList<>(columns.subList(0, leftWidth));
        outputs.addAll(columns.subList(leftWidth + gap, Nodes.width(join) + gap));
        outputs.addAll(
                kind == Join.Kind.FULL
                        ? Streams.zip(leftTag.stream(), rightTag.stream(), Conditions::orElse)
                                .toList()
                        : tag);
        return Nodes.project(tagged, outputs);
    }

    /// Numbers the rows of each tag, and keeps those in range.
    private PlanNode limit(Limit limit) {
        Ordered ordered = Ordered.of(limit.input());
        PlanNode input = unnest(ordered.rows());
        PlanNode kept = RowNumbers.keep(
                input,
                tagColumns(input),
                ordered.keys(),
                resolve(limit.offset(), tagOf(input)),
                resolve(limit.count(), tagOf(input)));
        return Nodes.select(kept, Nodes.concat(Nodes.range(0, Nodes.width(limit)), tagColumns(input)));
    }

    /// An empty grouping set makes a group of no rows for each outer value, so each needs its own row of NULLs.
    private PlanNode expand(Expand expand) {
        PlanNode input = unnest(expand.input());
        List<PlanNode> parts =
                new ArrayList<>(List.of(tagLast(new Expand(input, expand.keys(), expand.sets()), input)));
        for (int set = 0; set < expand.sets().size(); set++) {
            if (expand.sets().get(set).isEmpty()) {
                List<Expression> padding = new ArrayList<>(
                        expand.types().stream().map(Conditions::nullOf).toList());
                padding.set(padding.size() - 1, new Constant(Value.of(set), SqlType.INTEGER));
                parts.add(Nodes.project(domain, Nodes.concat(padding, Nodes.columnsOf(domain))));
            }
        }
        return Nodes.union(parts);
    }

    private static Expression requireUncorrelated(Expression frameOffset) {
        if (OuterRefs.in(frameOffset)) {
            throw SqlError.unsupported("a window frame that depends on an outer query");
        }
        return frameOffset;
    }

    /// Moves the tag behind the columns that `node` has added to `input`.
    private PlanNode tagLast(PlanNode node, PlanNode input) {
        return Nodes.rotate(node, Nodes.width(input) - arguments.size(), Nodes.width(input));
    }

    private List<Expression> sameTag(PlanNode left, PlanNode right) {
        int leftWidth = Nodes.width(left);
        return Streams.<Expression, Expression, Expression>zip(
                        tagOf(left).stream(),
                        tagOf(right).stream(),
                        (first, second) -> new Comparison(
                                ComparisonOperator.NOT_DISTINCT, first, Conditions.shift(second, leftWidth)))
                .toList();
    }

    private List<Integer> tagColumns(PlanNode tagged) {
        return Nodes.range(Nodes.width(tagged) - arguments.size(), Nodes.width(tagged));
    }

    /// The tag of a plan that [#unnest] gave.
    List<Expression> tagOf(PlanNode tagged) {
        return tagColumns(tagged).stream().map(Nodes.columnsOf(tagged)::get).toList();
    }

    private List<Expression> resolveAll(List<Expression> expressions, PlanNode tagged) {
        return expressions.stream()
                .map(expression -> resolve(expression, tagOf(tagged)))
                .toList();
    }

    private Expression resolve(Expression expression, List<Expression> tag) {
        return OuterRefs.replace(expression, reference -> tag.get(references.indexOf(reference)));
    }
}
