package dev.mart.bench.speed;

import dev.mart.bench.workload.ScriptedWorkload;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import picocli.CommandLine.Command;

/// `mart-bench/run heavy`.
@Command(
        name = "heavy",
        description = "Windows, a sort and millions of groups on the same tables: 3 rounds after 1 to warm up.")
public final class HeavyCommand extends Race {
    HeavyCommand() {
        super(1, 3);
    }

    @Override
    Workload workload() {
        return new ScriptedWorkload(new SsbWorkload(scale), "heavy.sql");
    }
}
