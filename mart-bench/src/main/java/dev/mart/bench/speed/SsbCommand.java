package dev.mart.bench.speed;

import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import picocli.CommandLine.Command;

/// `mart-bench/run ssb`.
@Command(
        name = "ssb",
        description = "The Star Schema Benchmark's 13 queries beside DuckDB in memory: 9 rounds after 5 to warm up.")
public final class SsbCommand extends Race {
    SsbCommand() {
        super(5, 9);
    }

    @Override
    Workload workload() {
        return new SsbWorkload(scale);
    }
}
