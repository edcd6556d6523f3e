package dev.mart.engine.exec;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.aligned.AlignedSegment;
import dev.mart.engine.function.Functions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A fact table's scan with joins above it that each look up plain columns in a dimension.
///
/// @param facts the scan, with all conditions and the topmost outputs. They may read the columns of a join's
///     dimension, which follow those of the table and of the joins below, [#WIDTH] to a table
/// @param nodes the joins, filters and projections, from the lowest
record StarShape(TableRead facts, List<LookUp> lookUps, List<PlanNode> nodes) {
    static final int WIDTH = AlignedSegment.FIRST_ATTRIBUTE;

    /// The keys are ordinals in the fact table and in the dimension.
    record LookUp(TableRead dimension, List<Integer> factKeys, List<Integer> dimensionKeys, boolean needsMatch) {}

    static Optional<StarShape> of(PlanNode node) {
        Optional<TableRead> read = TableRead.of(node);
        if (read.isPresent()) {
            return read.filter(facts -> !facts.scan().dimension())
                    .map(facts -> new StarShape(facts, List.of(), List.of()));
        }
        return switch (node) {
            case Project project -> below(project.input()).map(star -> star.projected(project));
            case Filter filter ->
                below(filter.input())
                        .map(star -> new StarShape(
                                star.facts.where(filter.condition()), star.lookUps, plus(star.nodes, filter)));
            case Join join
            when isLookUp(join) ->
                TableRead.of(join.right())
                        .filter(right -> right.scan().dimension()
                                && right.plainOrdinals().isPresent())
                        .flatMap(right -> below(join.left()).flatMap(star -> star.joined(join, right)));
            default -> Optional.empty();
        };
    }

    /// Only the topmost node may compute anything: lower down it would see other rows than it was meant to.
    private static Optional<StarShape> below(PlanNode input) {
        boolean computes = input instanceof Project project
                && !project.expressions().stream().allMatch(ColumnRef.class::isInstance);
        return computes ? Optional.empty() : of(input);
    }

    boolean hasNoCondition() {
        return facts.condition().equals(Expression.TRUE)
                && lookUps.stream()
                        .allMatch(lookUp -> lookUp.dimension().condition().equals(Expression.TRUE));
    }

    private static boolean isLookUp(Join join) {
        return (join.kind() == Join.Kind.INNER
                        || join.kind() == Join.Kind.SEMI
                        || (join.kind() == Join.Kind.LEFT && join.condition().equals(Expression.TRUE)))
                && !join.keys().isEmpty()
                && join.keys().stream()
                        .allMatch(key ->
                                !key.nullSafe() && key.left() instanceof ColumnRef && key.right() instanceof ColumnRef);
    }

    private StarShape projected(Project project) {
        return new StarShape(
                facts.withOutputs(
                        project.expressions().stream().map(facts::onTable).toList()),
                lookUps,
                plus(nodes, project));
    }

    private Optional<StarShape> joined(Join join, TableRead right) {
        List<Integer> factKeys = join.keys().stream()
                .map(key -> facts.onTable(key.left()) instanceof ColumnRef column ? column.index() : WIDTH)
                .toList();
        List<Integer> dimensionKeys = join.keys().stream()
                .map(key -> ((ColumnRef) right.onTable(key.right())).index())
                .toList();
        boolean needsMatch = join.kind() != Join.Kind.LEFT;
        if (Collections.max(factKeys) >= WIDTH
                || (!needsMatch
                        && (Functions.canFail(right.condition()) || !Functions.isDeterministic(right.condition())))) {
            return Optional.empty();
        }
        int first = (lookUps.size() + 1) * WIDTH;
        // A left join keeps the rows whose match fails the dimension's condition, and only hides that match.
        Expression shown = needsMatch
                ? Expression.TRUE
                : Expressions.mapColumns(
                        right.condition(), column -> new ColumnRef(first + column.index(), column.type()));
        List<Expression> outputs = new ArrayList<>(facts.outputs());
        for (Expression output : right.outputs()) {
            int ordinal = ((ColumnRef) output).index();
            int key = dimensionKeys.indexOf(ordinal);
            // An integer key that matched is the fact row's own.
            boolean copiesKey = needsMatch && key >= 0 && output.type().layout() == Layout.LONG;
            outputs.add(
                    onlyWhere(shown, new ColumnRef(copiesKey ? factKeys.get(key) : first + ordinal, output.type())));
        }
        TableRead matches = facts.withOutputs(outputs).where(join.condition());
        return Optional.of(new StarShape(
                join.kind() == Join.Kind.SEMI ? matches.withOutputs(facts.outputs()) : matches,
                plus(
                        lookUps,
                        new LookUp(
                                needsMatch ? right : right.withCondition(Expression.TRUE),
                                factKeys,
                                dimensionKeys,
                                needsMatch)),
                plus(nodes, join)));
    }

    private static Expression onlyWhere(Expression condition, Expression value) {
        return condition.equals(Expression.TRUE)
                ? value
                : new Expression.Case(
                        List.of(new Expression.When(condition, value)),
                        new Expression.Constant(Value.NULL, value.type()),
                        value.type());
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
