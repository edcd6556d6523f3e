package dev.mart.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.exec.Task;
import dev.mart.engine.exec.TaskInputs;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs plans over tables held in memory as encoded segments.
public final class TestTask implements TaskInputs {
    private static final int FRAGMENTS = 3;

    private final Map<UUID, List<List<Segment>>> tables = new HashMap<>();
    private final Path spillFolder;
    private final AlignedColumns alignedColumns;
    private final Map<UUID, Dimension> dimensions = new ConcurrentHashMap<>();
    private long spilledBytes;

    public TestTask(Path spillFolder) {
        this(spillFolder, new AlignedColumns(0));
    }

    public TestTask(Path spillFolder, AlignedColumns alignedColumns) {
        this.spillFolder = spillFolder;
        this.alignedColumns = alignedColumns;
    }

    /// A fact table is fragmented on its first column.
    public Scan table(boolean dimension, List<SqlType> types, List<Batch> loads) {
        List<List<Segment>> fragments =
                Stream.<List<Segment>>generate(ArrayList::new).limit(FRAGMENTS).toList();
        for (Batch load : loads) {
            int[] fragmentOfRow = dimension
                    ? new int[load.size()]
                    : Fragmenting.fragmentsOf(List.of(load.column(0)), types, load.size(), FRAGMENTS);
            int[][] rows = Rows.byBucket(fragmentOfRow, FRAGMENTS);
            for (int i = 0; i < FRAGMENTS; i++) {
                if (rows[i].length > 0) {
                    fragments.get(i).add(Segments.encode(load.keep(rows[i])).open());
                }
            }
        }
        UUID id = UUID.randomUUID();
        tables.put(id, fragments);
        return new Scan(
                id,
                "t",
                dimension,
                IntStream.range(0, types.size()).boxed().toList(),
                types.stream().map(type -> new Column("c", type)).toList());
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
        return dimensions.computeIfAbsent(
                scan.table(), _ -> new Dimension(scan.types(), fragments(scan).getFirst()));
    }

    @Override
    public AlignedColumns alignedColumns() {
        return alignedColumns;
    }

    @Override
    public Source shared(int id) {
        throw new UnsupportedOperationException();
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
