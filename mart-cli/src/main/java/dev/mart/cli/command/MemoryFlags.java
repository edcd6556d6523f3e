package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.node.NodeMemory;
import picocli.CommandLine.Option;

/// How a server divides its memory. `MART_MEMORY`, which the launcher reads, says how much it has.
final class MemoryFlags {
    @Option(
            names = "--aligned-columns",
            arity = "1",
            paramLabel = "true|false",
            order = 110,
            description =
                    "Cache dimension attributes beside fact rows, to speed up repeated star joins. Default: true.")
    boolean alignedColumns = true;

    @Option(
            names = "--cache-mb",
            paramLabel = "N",
            order = 111,
            description = "Hold the caches of fact rows to this many megabytes. Default: 48%% of the heap, which is the"
                    + " most.")
    int cacheMegabytes = Integer.MAX_VALUE;

    NodeMemory ofHeap() {
        checkArgument(cacheMegabytes > 0, "--cache-mb must be at least 1");
        return new NodeMemory(Runtime.getRuntime().maxMemory(), cacheMegabytes * 1_000_000L, alignedColumns);
    }
}
