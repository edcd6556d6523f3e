package dev.mart.engine.exec;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Runs a co-located join or an aggregate one fragment at a time, so that each lane has a small table of its own.
record ByFragment(
        Task task,
        Workspace workspace,
        Scope scope,
        Scan someScan,
        Optional<KeyRanges> ranges,
        BiFunction<Workspace, Scope, Source> sources)
        implements Source {
    /// A fact table's scan within `node`, if the node's rows are just those of each fragment taken alone.
    static Optional<Scan> divisibleScan(PlanNode node) {
        return switch (node) {
            case Scan scan when !scan.dimension() -> Optional.of(scan);
            case Filter filter -> divisibleScan(filter.input());
            case Project project -> divisibleScan(project.input());
            case Aggregate aggregate when !aggregate.keys().isEmpty() -> divisibleScan(aggregate.input());
            case Join join
            when join.strategy() == Join.Strategy.CO_LOCATED ->
                divisibleScan(join.right()).flatMap(_ -> divisibleScan(join.left()));
            case Join join
            when join.strategy() == Join.Strategy.MAP_SIDE && !join.kind().tracksRightMatches() ->
                divisibleScan(join.left());
            default -> Optional.empty();
        };
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        Map<Scan, List<List<Segment>>> fragments = new ConcurrentHashMap<>();
        Function<Scan, List<List<Segment>>> fragmentsOf =
                scan -> fragments.computeIfAbsent(scan, task.inputs()::fragments);
        try (SharedBuilds builds = new SharedBuilds()) {
            List<Scope> pieces = IntStream.range(0, fragmentsOf.apply(someScan).size())
                    .mapToObj(fragment ->
                            scope.fragment(scan -> fragmentsOf.apply(scan).get(fragment), builds))
                    .flatMap(fragment -> ranges.map(keys -> keys.split(fragment)).orElse(List.of(fragment)).stream())
                    .toList();
            Morsels.ofSources(
                            pieces.size(),
                            workspace,
                            piece -> sources.apply(workspace.withOneLane(), pieces.get(piece)))
                    .run(sinks);
        }
    }
}
