package dev.mart.engine.exec;

import static java.util.Objects.requireNonNull;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.aligned.AlignedSegment;
import dev.mart.engine.aligned.Attribute;
import dev.mart.engine.aligned.AttributeFilter;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.function.Functions;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.join.PushedFilter;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.scan.RowFilters;
import dev.mart.engine.segment.Segment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A star join as one scan of aligned segments: each column that a dimension gives is an attribute, and each
/// condition on a dimension is a filter on one.
final class StarRead {
    private final StarShape shape;
    private final Task task;
    private final List<Attribute> attributes = new ArrayList<>();
    /// The column of an aligned segment for each dimension column of the shape.
    private final Map<Integer, Integer> alignedColumns = new HashMap<>();
    private final List<RowFilter> filters = new ArrayList<>();
    private final BitSet tested = new BitSet();

    private StarRead(StarShape shape, Task task) {
        this.shape = shape;
        this.task = task;
    }

    /// Empty unless `node` has joins, and all of them can be answered from attributes.
    static Optional<StarRead> of(PlanNode node, Task task) {
        return StarShape.of(node)
                .filter(shape -> !shape.lookUps().isEmpty())
                .map(shape -> new StarRead(shape, task))
                .filter(StarRead::resolve);
    }

    Scan factScan() {
        return shape.facts().scan();
    }

    /// Those of `segments` whose zones do not rule out the conditions on the fact table's own columns.
    private List<Segment> mayHaveRows(List<Segment> segments) {
        List<RowFilter> own = RowFilters.of(task.fold(
                Expressions.allOf(Expressions.conjuncts(shape.facts().condition()).stream()
                        .filter(condition -> Expressions.columnsOf(condition).length() <= StarShape.WIDTH)
                        .toList())));
        return own.isEmpty()
                ? segments
                : segments.stream()
                        .filter(segment -> !RowFilter.anyExcludes(own, segment))
                        .toList();
    }

    AlignedColumns.Coverage cover(List<Segment> segments) {
        return task.inputs().alignedColumns().cover(mayHaveRows(segments), attributes, tested);
    }

    /// The joins run as one step, so each is said to have made the rows that pass them all.
    Source source(
            List<AlignedSegment> segments,
            List<RowFilter> slice,
            List<PushedFilter> pushed,
            boolean leavesCoded,
            Workspace workspace) {
        TableRead facts = shape.facts();
        TableRead read = facts.withOutputs(
                        facts.outputs().stream().map(this::onAligned).toList())
                .withCondition(onAligned(facts.condition()));
        List<OperatorProfile> profiles =
                shape.nodes().stream().map(task::profile).toList();
        return Sources.map(
                read.source(
                        segments,
                        Stream.concat(filters.stream(), slice.stream()).toList(),
                        pushed,
                        leavesCoded,
                        task,
                        workspace),
                batch -> {
                    profiles.forEach(profile -> profile.rows.add(batch.size()));
                    return batch;
                });
    }

    private Expression onAligned(Expression expression) {
        return Expressions.mapColumns(
                expression,
                column -> new ColumnRef(alignedColumns.getOrDefault(column.index(), column.index()), column.type()));
    }

    private boolean resolve() {
        return Stream.concat(
                                shape.facts().ordinalsRead().stream(),
                                Expressions.columnsOf(shape.facts().condition()).stream()
                                        .boxed())
                        .allMatch(column -> column < StarShape.WIDTH || align(column))
                && IntStream.range(0, shape.lookUps().size()).allMatch(this::addFilters);
    }

    private boolean addFilters(int index) {
        StarShape.LookUp lookUp = shape.lookUps().get(index);
        if (!task.inputs().dimension(lookUp.dimension().scan()).isUniqueOn(lookUp.dimensionKeys())) {
            // Even a dimension that gives no column repeats the rows that match it twice.
            return false;
        }
        int first = (index + 1) * StarShape.WIDTH;
        Map<Integer, List<Expression>> conditions = new HashMap<>();
        for (Expression condition :
                Expressions.conjuncts(task.fold(lookUp.dimension().condition()))) {
            BitSet columns = Expressions.columnsOf(condition);
            if (columns.cardinality() != 1 || !Functions.isDeterministic(condition)) {
                return false;
            }
            conditions
                    .computeIfAbsent(first + columns.nextSetBit(0), _ -> new ArrayList<>())
                    .add(condition);
        }
        if (conditions.isEmpty() && lookUp.needsMatch()) {
            // Any attribute shows which rows have a match.
            int column = alignedColumns.keySet().stream()
                    .filter(used -> used / StarShape.WIDTH == index + 1)
                    .findAny()
                    .orElse(first + lookUp.dimensionKeys().getFirst());
            conditions.put(column, List.of());
        }
        return conditions.entrySet().stream()
                .allMatch(entry -> addFilter(entry.getKey(), Expressions.allOf(entry.getValue())));
    }

    private boolean addFilter(int column, Expression condition) {
        if (!align(column)) {
            return false;
        }
        int aligned = requireNonNull(alignedColumns.get(column));
        int place = aligned - AlignedSegment.FIRST_ATTRIBUTE;
        if (!condition.equals(Expression.TRUE)) {
            tested.set(place);
        }
        return AttributeFilter.of(aligned, attributes.get(place), condition)
                .map(filters::add)
                .isPresent();
    }

    /// Returns whether the column can be an attribute.
    private boolean align(int column) {
        if (!alignedColumns.containsKey(column)) {
            StarShape.LookUp lookUp = shape.lookUps().get(column / StarShape.WIDTH - 1);
            Dimension dimension = task.inputs().dimension(lookUp.dimension().scan());
            Attribute.of(
                            lookUp.factKeys(),
                            lookUp.dimension().scan().table(),
                            dimension,
                            lookUp.dimensionKeys(),
                            column % StarShape.WIDTH)
                    .ifPresent(attribute -> {
                        alignedColumns.put(column, AlignedSegment.FIRST_ATTRIBUTE + attributes.size());
                        attributes.add(attribute);
                    });
        }
        return alignedColumns.containsKey(column);
    }
}
