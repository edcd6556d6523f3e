package dev.mart.engine.spill;

import com.google.common.collect.Iterables;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeyHash;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.engine.vector.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Rows split by the hash of their keys, so that each share can be worked on alone. They are held in memory until that
/// runs short, and from then on in files. Any thread may add rows; once [#seal]ed, any may read them, again and again.
public final class Partitions implements AutoCloseable {
    public static final int COUNT = 32;

    private final List<SqlType> types;
    private final UnaryOperator<Batch> keys;
    private final long seed;
    private final Workspace workspace;
    private final MemoryBudget memory;
    private final List<Share> shares;
    private boolean spilled;

    /// Rows with equal keys have the same share in all partitions of one `seed`.
    public Partitions(List<SqlType> types, UnaryOperator<Batch> keys, long seed, Workspace workspace) {
        this.types = types;
        this.keys = keys;
        this.seed = seed;
        this.workspace = workspace;
        memory = workspace.memory().child();
        shares = Stream.generate(Share::new).limit(COUNT).toList();
    }

    public Partitions(List<SqlType> types, UnaryOperator<Batch> keys, Workspace workspace) {
        this(types, keys, ThreadLocalRandom.current().nextLong(), workspace);
    }

    public long seed() {
        return seed;
    }

    /// Returns true, as a sink that wants more does.
    public boolean add(Batch batch) {
        int[][] rows = Rows.byBucket(KeyHash.buckets(keys.apply(batch), seed, COUNT), COUNT);
        for (int i = 0; i < COUNT; i++) {
            if (rows[i].length > 0) {
                shares.get(i).add(batch.select(rows[i], rows[i].length));
            }
        }
        makeRoom();
        return true;
    }

    public synchronized void seal() {
        shares.forEach(spilled ? Share::spill : Share::closeBatch);
        memory.resize(heldBytes());
    }

    public long rows(int partition) {
        return shares.get(partition).rows;
    }

    public long rows() {
        return IntStream.range(0, COUNT).mapToLong(this::rows).sum();
    }

    /// One share's rows, in the same order each time.
    public Iterable<Batch> read(int partition) {
        return Iterables.concat(shares.get(partition).file, shares.get(partition).held);
    }

    @Override
    public void close() {
        memory.close();
        shares.forEach(share -> share.file.close());
    }

    private synchronized void makeRoom() {
        if (!memory.tryResize(heldBytes())) {
            spilled = true;
            shares.forEach(Share::spill);
            memory.resize(0);
        }
    }

    private long heldBytes() {
        return shares.stream().mapToLong(share -> share.bytes).sum();
    }

    private final class Share {
        final SpillFile file = new SpillFile(workspace.spillFolder(), workspace.spilledBytes()::add);
        final List<Batch> held = new ArrayList<>();
        BatchBuilder open = new BatchBuilder(types);
        long closedBytes;
        long rows;
        volatile long bytes;

        synchronized void add(Batch batch) {
            open.append(batch);
            rows += batch.size();
            bytes = closedBytes + open.retainedBytes();
            if (open.size() >= workspace.batchRows()) {
                closeBatch();
            }
        }

        synchronized void closeBatch() {
            if (open.size() > 0) {
                held.add(open.build());
                closedBytes += held.getLast().retainedBytes();
                bytes = closedBytes;
                open = new BatchBuilder(types);
            }
        }

        synchronized void spill() {
            closeBatch();
            held.forEach(file::append);
            held.clear();
            closedBytes = 0;
            bytes = 0;
        }
    }
}
