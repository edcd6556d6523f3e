package dev.mart.server.planner.algebra;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.Functions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Builds plan nodes, leaving out those that would do nothing.
public final class Nodes {
    /// One row of no columns: what a SELECT without FROM reads.
    public static final PlanNode ONE_ROW = new Values(List.of(), List.of(List.of()));

    private Nodes() {}

    public static int width(PlanNode node) {
        return node.columns().size();
    }

    /// A reference to each column of `node`.
    public static List<Expression> columnsOf(PlanNode node) {
        return columnsOf(List.of(node));
    }

    /// A reference to each column of `nodes` side by side, as the condition of a join sees them.
    public static List<Expression> columnsOf(List<PlanNode> nodes) {
        List<SqlType> types =
                nodes.stream().flatMap(node -> node.types().stream()).toList();
        return IntStream.range(0, types.size())
                .<Expression>mapToObj(i -> new ColumnRef(i, types.get(i)))
                .toList();
    }

    public static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    /// The rows of `input` that meet all `conditions`, which are tried after those of a filter already there.
    public static PlanNode filter(PlanNode input, List<Expression> conditions) {
        if (conditions.isEmpty()) {
            return input;
        }
        if (input instanceof Filter(var unfiltered, var earlier) && Functions.isDeterministic(earlier)) {
            List<Expression> known = Expressions.conjuncts(earlier);
            List<Expression> added = conditions.stream()
                    .filter(condition -> !known.contains(condition))
                    .toList();
            return new Filter(unfiltered, Expressions.allOf(concat(known, added)));
        }
        return new Filter(input, Expressions.allOf(conditions));
    }

    /// Adds a deterministic condition below a projection at the top of `input`, where a scan can make use of it.
    public static PlanNode filterEarly(PlanNode input, Expression condition) {
        if (input instanceof Project project && isDeterministic(project)) {
            return withInputs(
                    project,
                    List.of(filter(
                            project.input(),
                            Expressions.conjuncts(Conditions.inline(condition, project.expressions())))));
        }
        return filter(input, Expressions.conjuncts(condition));
    }

    /// Computes `expressions`. A plain column keeps its name.
    public static PlanNode project(PlanNode input, List<Expression> expressions) {
        if (expressions.equals(columnsOf(input))) {
            return input;
        }
        List<Column> columns = input.columns();
        List<String> names = expressions.stream()
                .map(expression -> expression instanceof ColumnRef column
                        ? columns.get(column.index()).name()
                        : "?column?")
                .toList();
        return new Project(input, expressions, names);
    }

    /// The columns of `input` at `indexes`.
    public static PlanNode select(PlanNode input, List<Integer> indexes) {
        return project(input, indexes.stream().map(columnsOf(input)::get).toList());
    }

    /// The columns of `input`, then one for each of `expressions`.
    public static PlanNode append(PlanNode input, List<Expression> expressions) {
        return project(input, concat(columnsOf(input), expressions));
    }

    /// Swaps the columns from `first` up to `second` with all those after them.
    public static PlanNode rotate(PlanNode input, int first, int second) {
        return select(input, concat(concat(range(0, first), range(second, width(input))), range(first, second)));
    }

    public static PlanNode distinct(PlanNode input) {
        return new Aggregate(input, range(0, width(input)), List.of());
    }

    /// A union of `inputs`, whose columns have the same layouts. A length or scale is kept only if all have it.
    public static PlanNode union(List<PlanNode> inputs) {
        List<Column> columns = new ArrayList<>(inputs.getFirst().columns());
        for (PlanNode input : inputs) {
            List<SqlType> types = input.types();
            for (int i = 0; i < types.size(); i++) {
                Column column = columns.get(i);
                if (!column.type().equals(types.get(i))) {
                    columns.set(
                            i,
                            new Column(column.name(), SqlType.of(column.type().kind())));
                }
            }
        }
        return inputs.size() == 1 ? inputs.getFirst() : new Union(inputs, columns);
    }

    /// A copy of `node` over other inputs, which have the same columns as its own.
    public static PlanNode withInputs(PlanNode node, List<PlanNode> inputs) {
        Iterator<PlanNode> replacements = inputs.iterator();
        return Plans.mapInputs(node, _ -> replacements.next());
    }

    /// A logical join, which has neither keys nor a strategy.
    public static Join join(Join.Kind kind, PlanNode left, PlanNode right, List<Expression> conditions) {
        return new Join(kind, Join.Strategy.UNDECIDED, left, right, List.of(), Expressions.allOf(conditions));
    }

    /// The same rows and columns as a logical RIGHT join, from a LEFT join.
    public static PlanNode asLeftJoin(Join right) {
        int leftWidth = width(right.left());
        int rightWidth = width(right.right());
        Expression condition = Conditions.swapSides(right.condition(), leftWidth, rightWidth);
        return rotate(
                join(Join.Kind.LEFT, /* left= */ right.right(), /* right= */ right.left(), List.of(condition)),
                0,
                rightWidth);
    }

    /// The same rows as `values`, with each computed by a projection of its own.
    public static PlanNode asProjections(Values values) {
        return union(values.rows().stream().map(row -> project(ONE_ROW, row)).toList());
    }

    public static boolean isSelection(Project project) {
        return project.expressions().stream().allMatch(ColumnRef.class::isInstance);
    }

    /// Whether the node's own expressions always give the same answers for the same rows.
    public static boolean isDeterministic(PlanNode node) {
        return Plans.expressions(node).stream().allMatch(Functions::isDeterministic);
    }

    /// The scan of a table, if `node` does no more than filter and project one.
    public static Optional<Scan> scanOf(PlanNode node) {
        if (node instanceof Filter || node instanceof Project) {
            return isDeterministic(node) ? scanOf(node.inputs().getFirst()) : Optional.empty();
        }
        return node instanceof Scan scan ? Optional.of(scan) : Optional.empty();
    }

    /// Whether a join can look rows of `node` up in an index that every node keeps.
    public static boolean isResident(PlanNode node) {
        PlanNode filtered = node instanceof Project project ? project.input() : node;
        PlanNode source = filtered instanceof Filter filter ? filter.input() : filtered;
        return source instanceof Scan scan && scan.dimension() && scanOf(node).isPresent();
    }

    public static boolean readsFacts(PlanNode node) {
        return Plans.nodes(node).anyMatch(step -> step instanceof Scan scan && !scan.dimension());
    }
}
