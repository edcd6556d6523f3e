package dev.mart.engine.exec;

import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.join.HashJoin;
import dev.mart.engine.join.JoinBuild;
import dev.mart.engine.join.JoinSpec;
import dev.mart.engine.join.JoinTable;
import dev.mart.engine.join.PushedFilter;
import dev.mart.engine.join.RightSide;
import dev.mart.engine.scan.RowFilters;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Chooses how a join runs on this node, and where the filters of the joins above it may go.
record JoinOperator(Task task, Join join, Workspace workspace, Scope scope) {
    Source source(List<PushedFilter> pushed) {
        Optional<Scan> divisible = scope.sharedBuilds() == null && join.strategy() == Join.Strategy.CO_LOCATED
                ? ByFragment.divisibleScan(join)
                : Optional.empty();
        return divisible.isPresent()
                ? new ByFragment(
                        task,
                        workspace,
                        scope,
                        divisible.get(),
                        KeyRanges.of(join),
                        (lane, fragment) -> new JoinOperator(task, join, lane, fragment).source(pushed))
                : sinks -> run(pushed, sinks);
    }

    private void run(List<PushedFilter> pushed, Supplier<Sink> sinks) {
        JoinSpec spec = new JoinSpec(join, task::fold);
        Operators operators = new Operators(task, workspace, scope);
        SharedBuilds builds = scope.sharedBuilds();
        try (JoinBuild build = new JoinBuild(spec, workspace)) {
            // Filters from above may differ between fragments, so they stay out of what the fragments share.
            RightSide right = builds != null && join.strategy() == Join.Strategy.MAP_SIDE
                    ? builds.get(
                            join,
                            () -> new JoinBuild(spec, workspace),
                            shared -> readRight(
                                    spec,
                                    shared,
                                    new Operators(task, workspace, Scope.whole(task.inputs())),
                                    List.of()))
                    : readRight(spec, build, operators, forRight(pushed));
            new HashJoin(
                            spec,
                            right,
                            own -> operators.of(
                                    join.left(),
                                    Stream.concat(forLeft(pushed).stream(), own.stream())
                                            .toList()),
                            sharesMatches() ? matched -> task.inputs().shareMatches(join, matched) : Optional::of,
                            workspace)
                    .run(sinks);
        }
    }

    private RightSide readRight(JoinSpec spec, JoinBuild build, Operators operators, List<PushedFilter> pushed) {
        Optional<JoinTable> resident = TableRead.of(join.right()).flatMap(read -> residentTable(spec, read));
        if (resident.isPresent()) {
            return resident.get();
        }
        Source rows = operators.of(join.right(), pushed);
        return sharesMatches() ? build.readInOrder(rows) : build.read(rows);
    }

    /// The table that uses a dimension's own index, if the right side is plain columns of one.
    private Optional<JoinTable> residentTable(JoinSpec spec, TableRead read) {
        if (!read.scan().dimension()
                || join.keys().isEmpty()
                || !join.keys().stream().allMatch(key -> key.right() instanceof ColumnRef)) {
            return Optional.empty();
        }
        return read.plainOrdinals().map(ordinals -> {
            Dimension dimension = task.inputs().dimension(read.scan());
            JoinTable table =
                    JoinTable.of(spec, dimension, ordinals, RowFilters.of(task.fold(read.condition())), workspace);
            for (PlanNode node = join.right();
                    !(node instanceof Scan);
                    node = node.inputs().getFirst()) {
                task.profile(node).rows.add(table.liveRows());
            }
            task.profile(read.scan()).rows.add(dimension.rows());
            return table;
        });
    }

    private boolean sharesMatches() {
        return join.strategy() == Join.Strategy.MAP_SIDE && join.kind().tracksRightMatches();
    }

    /// Dropping a left row would change which right rows have a match, so that is only done where it cannot matter.
    private List<PushedFilter> forLeft(List<PushedFilter> pushed) {
        int width = join.left().columns().size();
        return join.kind().tracksRightMatches()
                ? List.of()
                : PushedFilter.below(pushed, column -> column < width ? column : -1);
    }

    private List<PushedFilter> forRight(List<PushedFilter> pushed) {
        int width = join.left().columns().size();
        return switch (join.kind()) {
            case INNER -> PushedFilter.below(pushed, column -> column - width);
            case RIGHT_SEMI, RIGHT_ANTI -> sharesMatches() ? List.of() : pushed;
            case LEFT, RIGHT, FULL, SEMI, ANTI, MARK, SINGLE -> List.of();
        };
    }
}
