package dev.mart.bench.speed;

import dev.mart.bench.workload.RaggedWorkload;
import dev.mart.bench.workload.Workload;
import picocli.CommandLine.Command;

/// `mart-bench/run ragged`.
@Command(
        name = "ragged",
        description = "A star with text keys, sparse keys, NULLs and skew: 7 rounds after 5 to warm up.")
public final class RaggedCommand extends Race {
    RaggedCommand() {
        super(5, 7);
    }

    @Override
    Workload workload() {
        return new RaggedWorkload(scale);
    }
}
