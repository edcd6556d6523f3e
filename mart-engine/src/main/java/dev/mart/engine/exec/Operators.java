package dev.mart.engine.exec;

import com.google.common.collect.Streams;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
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
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.aggregate.Grouping;
import dev.mart.engine.aggregate.HashAggregation;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.expand.ExpandSource;
import dev.mart.engine.expand.SeriesSource;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.expression.Projection;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.PushedFilter;
import dev.mart.engine.scan.KeyFilter;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.sort.Cutoff;
import dev.mart.engine.sort.RowRange;
import dev.mart.engine.sort.SortSource;
import dev.mart.engine.value.TimeZones;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.window.WindowSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/// Makes the source for each plan node. Sources are made as they are about to run, so that a join can first read
/// its right side and then hand what it knows of its keys down to the scans on its left.
final class Operators {
    private final Task task;
    private final Workspace workspace;
    private final Scope scope;

    Operators(Task task, Workspace workspace, Scope scope) {
        this.task = task;
        this.workspace = workspace;
        this.scope = scope;
    }

    /// The rows of `node`, which may lack those that `pushed` would drop.
    Source of(PlanNode node, List<PushedFilter> pushed) {
        return of(node, pushed, false);
    }

    /// A scan may be told that it `leavesCoded` its columns, for a consumer that holds on to none.
    private Source of(PlanNode node, List<PushedFilter> pushed, boolean leavesCoded) {
        Optional<TableRead> read = TableRead.of(node);
        if (read.isPresent()) {
            return scan(node, read.get(), pushed, leavesCoded);
        }
        Optional<StarRead> star = scope.aligns() ? StarRead.of(node, task) : Optional.empty();
        return star.isPresent() ? star(node, star.get(), pushed, leavesCoded) : metered(node, operator(node, pushed));
    }

    private Source operator(PlanNode node, List<PushedFilter> pushed) {
        Workspace own = workspaceOf(node);
        return switch (node) {
            case Scan _ -> throw new AssertionError("a scan is always a table read");
            case Listing listing -> Sources.of(rows(listing), own);
            case Values values -> Sources.of(rows(values), own);
            case Filter filter -> {
                Evaluator condition = Evaluator.of(task.fold(filter.condition()));
                yield Sources.map(of(filter.input(), pushed), batch -> batch.keep(condition.trueRows(batch)));
            }
            case Project project ->
                project(of(project.input(), PushedFilter.below(pushed, project.expressions())), project.expressions());
            case Join join -> new JoinOperator(task, join, own, scope).source(pushed);
            case Aggregate aggregate -> aggregate(aggregate, pushed, own);
            case Sort sort -> sort(sort, RowRange.ALL);
            case Limit limit -> {
                RowLimit rows = RowLimit.of(limit, task);
                yield limit.input() instanceof Sort sort
                        ? metered(sort, sort(sort, new RowRange(rows.offset(), rows.end())))
                        : rows.over(firstRows(limit.input()));
            }
            case Union union ->
                sinks -> union.inputs().forEach(input -> of(input, pushed).run(sinks));
            case Exchange exchange -> sinks -> task.inputs().exchange(exchange).run(sinks);
            case Shared shared -> task.inputs().shared(shared.id());
            case Reread reread ->
                Sources.map(task.inputs().shared(reread.id()), batch -> batch.project(reread.ordinals()));
            case Lateral _ -> throw new IllegalArgumentException("a lateral join was left in the plan");
            case Window window -> new WindowSource(of(window.input(), List.of()), window, task::value, own);
            case Series series -> series(series);
            case Expand expand -> new ExpandSource(of(expand.input(), List.of()), expand);
        };
    }

    /// A star with no condition gives its first rows at once, so it is no reason to align a whole table.
    private Source firstRows(PlanNode node) {
        boolean isPrompt = StarShape.of(node).filter(StarShape::hasNoCondition).isPresent();
        return new Operators(task, workspace, isPrompt ? scope.unaligned() : scope).of(node, List.of());
    }

    private Source aggregate(Aggregate aggregate, List<PushedFilter> pushed, Workspace own) {
        List<Integer> keys = aggregate.keys();
        List<PushedFilter> onKeys = PushedFilter.below(pushed, column -> column < keys.size() ? keys.get(column) : -1);
        Grouping grouping = new Grouping(aggregate.input().types(), keys, aggregate.calls());
        BiFunction<Workspace, Scope, Source> sources = (lanes, part) -> new HashAggregation(
                new Operators(task, lanes, part).of(aggregate.input(), onKeys, true),
                grouping,
                aggregate.reach() == Aggregate.Reach.OTHER_NODES,
                lanes);
        Optional<Scan> divisible = aggregate.reach() == Aggregate.Reach.ONE_FRAGMENT && scope.sharedBuilds() == null
                ? ByFragment.divisibleScan(aggregate)
                : Optional.empty();
        Source groups = divisible.isPresent()
                ? new ByFragment(task, own, scope, divisible.get(), KeyRanges.of(aggregate), sources)
                : sources.apply(own, scope);
        // A group that lost only some of its rows has wrong results, on which an expression above could fail.
        for (PushedFilter key : pushed) {
            if (key.column() < keys.size()) {
                groups = Sources.map(groups, batch -> key.filter().keepWhole(batch, key.column()));
            }
        }
        return groups;
    }

    private Source sort(Sort sort, RowRange rowsWanted) {
        Cutoff cutoff = new Cutoff(sort.keys());
        List<PushedFilter> pushed = sort.keys().stream()
                .limit(rowsWanted.equals(RowRange.ALL) ? 0 : 1)
                .filter(key -> Set.of(Layout.LONG, Layout.DECIMAL)
                        .contains(sort.types().get(key.column()).layout()))
                .map(key ->
                        new PushedFilter(key.column(), KeyFilter.narrowing(cutoff::firstKeyRange, key.nullsFirst())))
                .toList();
        return new SortSource(
                of(sort.input(), pushed), sort.types(), sort.keys(), rowsWanted, cutoff, workspaceOf(sort));
    }

    private Source series(Series series) {
        List<Evaluator> arguments = Stream.of(series.start(), series.stop(), series.step())
                .map(task::fold)
                .map(Evaluator::of)
                .toList();
        ZoneId zone = series.result().type().kind() == TypeKind.TIMESTAMPTZ
                        && series.timeZone() != null
                        && task.value(series.timeZone()) instanceof Value.Text(String name)
                ? TimeZones.ofSetting(name)
                : ZoneOffset.UTC;
        return new SeriesSource(
                of(series.input(), List.of()), arguments, series.result().type(), zone, workspace);
    }

    private Source scan(PlanNode node, TableRead read, List<PushedFilter> pushed, boolean leavesCoded) {
        List<? extends Blocks> blocks = read.scan().dimension()
                ? List.of(task.inputs().dimension(read.scan()))
                : scope.segments().apply(read.scan());
        Source rows = read.source(blocks, scope.slice().apply(read.scan()), pushed, leavesCoded, task, workspace);
        return node instanceof Project ? metered(node, rows) : rows;
    }

    /// Reads the segments that have the star's aligned columns through those, and joins the rest as usual.
    private Source star(PlanNode node, StarRead star, List<PushedFilter> pushed, boolean leavesCoded) {
        return sinks -> {
            AlignedColumns.Coverage coverage = star.cover(scope.segments().apply(star.factScan()));
            star.source(coverage.aligned(), scope.slice().apply(star.factScan()), pushed, leavesCoded, workspace)
                    .run(sinks);
            if (!coverage.rest().isEmpty()) {
                new Operators(task, workspace, scope.unaligned(coverage.rest()))
                        .of(node, pushed)
                        .run(sinks);
            }
        };
    }

    private Source project(Source input, List<Expression> expressions) {
        return Sources.map(
                input, Projection.of(expressions.stream().map(task::fold).toList()));
    }

    private static Batch rows(Listing listing) {
        return new Batch(
                Streams.<SqlType, List<Value>, Vector>zip(
                                listing.types().stream(),
                                listing.values().stream(),
                                (type, values) -> FlatVector.of(type.layout(), values))
                        .toList(),
                listing.rows());
    }

    private Batch rows(Values values) {
        List<Vector> columns = new ArrayList<>();
        for (Column column : values.columns()) {
            int index = columns.size();
            columns.add(FlatVector.of(
                    column.type().layout(),
                    values.rows().stream()
                            .map(row -> task.value(row.get(index)))
                            .toList()));
        }
        return new Batch(columns, values.rows().size());
    }

    private Workspace workspaceOf(PlanNode node) {
        return workspace.countingSpillsIn(task.profile(node).spilledBytes);
    }

    private Source metered(PlanNode node, Source source) {
        return task.metered(node, source);
    }
}
