package dev.mart.engine.exec;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.mart.common.plan.Join;
import dev.mart.engine.join.JoinBuild;
import dev.mart.engine.join.RightSide;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/// The right sides of the map-side joins below a co-located join. They are the same for every fragment, so the first
/// to need one reads it for all.
final class SharedBuilds implements AutoCloseable {
    private final Map<Join, Supplier<RightSide>> rightSides =
            new MapMaker().weakKeys().makeMap();
    private final Queue<JoinBuild> builds = new ConcurrentLinkedQueue<>();

    RightSide get(Join join, Supplier<JoinBuild> newBuild, Function<JoinBuild, RightSide> read) {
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
