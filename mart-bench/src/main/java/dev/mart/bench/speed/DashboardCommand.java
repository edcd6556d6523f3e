package dev.mart.bench.speed;

import dev.mart.bench.workload.ScriptedWorkload;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import picocli.CommandLine.Command;

/// `mart-bench/run dashboard`.
@Command(
        name = "dashboard",
        description = "Twenty other queries on the Star Schema Benchmark's tables: 5 rounds after 4 to warm up.")
public final class DashboardCommand extends Race {
    DashboardCommand() {
        super(4, 5);
    }

    @Override
    Workload workload() {
        return new ScriptedWorkload(new SsbWorkload(scale), "dashboard.sql");
    }
}
