package dev.mart.bench.speed;

import dev.mart.bench.workload.TpchWorkload;
import dev.mart.bench.workload.Workload;
import picocli.CommandLine.Command;

/// `mart-bench/run tpch`.
@Command(name = "tpch", description = "TPC-H's 22 queries beside DuckDB in memory: 3 rounds after 2 to warm up.")
public final class TpchCommand extends Race {
    TpchCommand() {
        super(2, 3);
    }

    @Override
    Workload workload() {
        return new TpchWorkload(scale);
    }
}
