package dev.mart.server.warmup;

import static java.util.Objects.requireNonNull;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Value;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.exec.Task;
import dev.mart.engine.exec.TaskInputs;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.vector.Batch;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/// Runs a whole plan where all its rows are, so that an exchange moves nothing. Each table is one segment.
record OneNode(Catalog catalog, Map<UUID, Segment> tables, List<Value> parameters, MemoryBudget memory)
        implements TaskInputs {
    /// Never written to: the rows are far too few to spill.
    private static final Path SPILL_FOLDER = Path.of("");

    private static final long ALIGNED_BYTES = 1 << 20;

    Source rowsOf(PlanNode node) {
        var workspace = new Workspace(memory, 1, Batch.TARGET_ROWS, SPILL_FOLDER, new Cancellation());
        return sinks -> new Task(this, parameters, workspace).run(node, sinks);
    }

    @Override
    public List<List<Segment>> fragments(Scan scan) {
        return List.of(List.of(requireNonNull(tables.get(scan.table()))));
    }

    @Override
    public Dimension dimension(Scan scan) {
        return new Dimension(
                catalog.table(scan.table()).orElseThrow().definition().types(),
                fragments(scan).getFirst());
    }

    @Override
    public AlignedColumns alignedColumns() {
        return new AlignedColumns(ALIGNED_BYTES, Runnable::run);
    }

    @Override
    public Source exchange(Exchange exchange) {
        return rowsOf(exchange.input());
    }

    @Override
    public Source shared(int id) {
        throw new IllegalArgumentException("the rehearsal's plan shares no rows");
    }

    @Override
    public Optional<BitSet> shareMatches(Join join, BitSet matched) {
        return Optional.of(matched);
    }
}
