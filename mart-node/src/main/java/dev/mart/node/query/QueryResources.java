package dev.mart.node.query;

import dev.mart.common.rpc.RpcClient;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.node.segment.Holdings;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/// What a node lends its queries.
///
/// @param sentRows counts the rows that tasks send to other nodes
public record QueryResources(
        UUID self,
        Holdings holdings,
        RpcClient client,
        MemoryBudget memory,
        MemoryBudget exchangeMemory,
        AlignedColumns alignedColumns,
        Path spillFolder,
        LongAdder sentRows) {}
