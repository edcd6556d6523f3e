package dev.mart.engine.exec;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.engine.join.JoinBuild;
import dev.mart.engine.join.RightSide;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/// Runs a co-located join one fragment at a time, so that each hash table is small and each lane has its own. What its
/// map-side joins read is the same for every fragment, and is built once.
final class FragmentScope implements AutoCloseable {
    private final Map<Join, Supplier<RightSide>> rightSides =
            new MapMaker().weakKeys().makeMap();
    private final Queue<JoinBuild> builds = new ConcurrentLinkedQueue<>();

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

    /// The right side of a map-side join, which the first fragment to ask for it reads into `build`.
    RightSide shared(Join join, Supplier<JoinBuild> newBuild, Function<JoinBuild, RightSide> read) {
        return rightSides
                .computeIfAbsent(
                        join,
                        _ -> Suppliers.memoize(() -> {
                            JoinBuild build = newBuild.get();
                            builds.add(build);
                            return read.apply(build);
                        }))
                .get();
    }

    @Override
    public void close() {
        builds.forEach(JoinBuild::close);
    }
}
