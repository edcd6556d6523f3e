package dev.mart.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;
import java.util.stream.IntStream;
import java.util.HashMap;
import java.util.Optional;
import java.util.ArrayList;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.exec.Task;
import java.util.UUID;
import java.util.Collections;
import java.util.Map;
import dev.mart.engine.vector.Rows;
import java.util.List;
import dev.mart.common.plan.Exchange;
import dev.mart.common.type.Value;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.flow.Source;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.common.type.SqlType;
import java.util.stream.Stream;
import dev.mart.common.type.Column;
import java.util.BitSet;
import dev.mart.common.plan.Scan;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.mart.engine.exec.TaskInputs;
import dev.mart.engine.vector.Batch;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.engine.flow.Workspace;
import java.nio.file.Path;
import dev.mart.engine.join.Dimension;

/// Runs plans over tables held in memory as encoded segments.
public final class TestTask implements TaskInputs {
    private static final int FRAGMENTS = 3;

    private final Map<UUID, List<List<Segment>>> tables = new HashMap<>();
    private final Path spillFolder;
    private long spilledBytes;

    public TestTask(Path spillFolder) {
        this.spillFolder = spillFolder;
    }

    /// A fact table is fragmented on its first column.
    public Scan table(boolean dimension, List<SqlType> types, List<Batch> loads) {
        List<List<Segment>> fragments = Stream.<List<Segment>>generate(ArrayList::new).limit(FRAGMENTS).toList();
        for (Batch load : loads) {
            int[] fragmentOfRow = dimension ? new int[load.size()] : Fragmenting.fragmentsOf(List.of(load.column(0)), types, load.size(), FRAGMENTS);
            int[][] rows = Rows.byBucket(fragmentOfRow, FRAGMENTS);
            for (int i = 0; i < FRAGMENTS; i++) {
                if (rows[i].length > 0) {
                    fragments.get(i).add(Segments.encode(load.keep(rows[i])).open());
                }
            }
        }
        UUID id = UUID.randomUUID();
        tables.put(id, fragments);
        return new Scan(id, "t", dimension, IntStream.range(0, types.size()).boxed().toList(), types.stream().map(type -> new Column("c", type)).toList());
    }

    /// Also checks that the task gave back its memory and its files.
    public List<List<Value>> run(PlanNode plan, long memoryBytes, int batchRows) {
        MemoryBudget memory = new MemoryBudget(memoryBytes);
        Task task = new Task(this, List.of(), new Workspace(memory, 2, batchRows, spillFolder, new Cancellation()));
        List<List<Value>> rows = Collections.synchronizedList(new ArrayList<>());
        try {
            task.run(plan, () -> batch -> rows.addAll(RandomBatches.rows(batch)));
        } finally {
            assertThat(memory.usedBytes()).isZero();
            assertThat(spillFolder).isEmptyDirectory();
        }
        spilledBytes += task.profile(plan).spilledBytes();
        return rows;
    }

    /// What the top nodes of all plans so far have spilled.
    public long spilledBytes() {
        return spilledBytes;
    }

    /// How often each row occurs.
    public static Multiset<List<Value>> bag(List<List<Value>> rows) {
        return HashMultiset.create(rows);
    }

    @Override
    public List<List<Segment>> fragments(Scan scan) {
        return tables.get(scan.table());
    }

    @Override
    public Dimension dimension(Scan scan) {
        return new Dimension(scan.types(), fragments(scan).getFirst());
    }

    @Override
    public Source exchange(Exchange exchange) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<BitSet> shareMatches(Join join, BitSet matched) {
        return Optional.of(matched);
    }
}
