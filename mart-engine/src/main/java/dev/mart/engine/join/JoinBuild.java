package dev.mart.engine.join;

import dev.mart.common.plan.Sort;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.sort.Sorting;
import dev.mart.engine.spill.Partitions;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads a join's right side, and owns the memory and the files that it then takes.
public final class JoinBuild implements AutoCloseable {
    private final JoinSpec spec;
    private final Workspace workspace;
    private final MemoryBudget memory;
    private BatchBuilder held;
    private @Nullable Partitions partitions;

    public JoinBuild(JoinSpec spec, Workspace workspace) {
        this.spec = spec;
        this.workspace = workspace;
        memory = workspace.memory().child();
        held = new BatchBuilder(spec.rightTypes());
    }

    /// Indexes the rows if they fit in memory, and else partitions them.
    public RightSide read(Source right) {
        right.run(() -> batch -> {
            Partitions overflow = hold(batch);
            return overflow == null || overflow.add(batch);
        });
        if (partitions == null) {
            return JoinTable.of(spec, takeHeld());
        }
        partitions.seal();
        return new RightSide.Partitioned(partitions);
    }

    /// Indexes the rows in an order that does not depend on how they came, so that all nodes number them alike.
    public JoinTable readInOrder(Source right) {
        Sources.drain(right, batch -> {
            held.append(batch);
            memory.insistOn(JoinTable.bytesFor(held));
            return true;
        });
        List<Sort.Key> everyColumn = IntStream.range(0, spec.rightTypes().size())
                .mapToObj(column -> new Sort.Key(column, false, false))
                .toList();
        return JoinTable.of(spec, Sorting.sort(takeHeld(), everyColumn));
    }

    /// Indexes as many of the next batches as fit in memory, and at least one.
    JoinTable readSome(Iterator<Batch> right) {
        while (right.hasNext()) {
            held.append(right.next());
            if (!memory.tryResize(JoinTable.bytesFor(held))) {
                break;
            }
        }
        return JoinTable.of(spec, takeHeld());
    }

    /// Keeps the batch, or returns where it must go instead.
    private synchronized @Nullable Partitions hold(Batch batch) {
        if (partitions != null) {
            return partitions;
        }
        held.append(batch);
        if (!memory.tryResize(JoinTable.bytesFor(held))) {
            memory.resize(0);
            partitions = new Partitions(spec.rightTypes(), spec::rightKeys, workspace);
            Sources.push(takeHeld(), workspace, partitions::add);
        }
        return null;
    }

    private Batch takeHeld() {
        Batch rows = held.build();
        held = new BatchBuilder(spec.rightTypes());
        return rows;
    }

    @Override
    public void close() {
        memory.close();
        if (partitions != null) {
            partitions.close();
        }
    }
}
