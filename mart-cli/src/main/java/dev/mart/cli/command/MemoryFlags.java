package dev.mart.cli.command;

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

    NodeMemory ofHeap() {
        return new NodeMemory(Runtime.getRuntime().maxMemory(), alignedColumns);
    }
}
