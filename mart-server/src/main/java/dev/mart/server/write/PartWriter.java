package dev.mart.server.write;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.EncodedSegment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.sort.Sorting;
import dev.mart.engine.statistics.StatisticsGatherer;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.engine.vector.Rows;
import dev.mart.server.leader.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes one part of a table. Many threads may append at once, and each sorts and encodes the segments that it fills,
/// so a load uses as many cores as it has parsers.
final class PartWriter implements AutoCloseable {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    /// Fewer bytes of rows than this are encoded sooner than another thread would start.
    private static final long PARALLEL_BYTES = 1 << 20;

    private final Term term;
    private final TableDefinition table;
    private final MemoryBudget memory;
    private final UUID id;
    private final List<RowBuffer> buffers;
    private final AtomicLong bufferedBytes = new AtomicLong();
    /// The fragments that a table without FRAGMENT BY gives its segments to, one after another.
    private final Iterator<Integer> rotation;

    // The encoded segments, guarded by this object's monitor.
    private final Replication replication;
    private final int[] segmentCounts;
    private final long[] fragmentBytes;

    private List<ColumnStatistics> statistics = List.of();
    private long rows;
    private boolean finished;

    PartWriter(Term term, TableDefinition table, MemoryBudget memory) {
        this.term = term;
        this.table = table;
        this.memory = memory.child();
        Placement placement = term.state().placement();
        segmentCounts = new int[table.dimension() ? 1 : placement.fragments()];
        fragmentBytes = new long[segmentCounts.length];
        List<SqlType> types = table.types();
        buffers = Stream.generate(() -> new RowBuffer(types, bufferedBytes))
                .limit(isKeyed() ? placement.fragments() : 1)
                .toList();
        rotation = Iterators.cycle(table.dimension() || isKeyed() ? List.of(0) : takingTurns(placement));
        replication = new Replication(term, table.dimension());
        id = term.retention().newPart();
    }

    void append(Batch batch) {
        if (isKeyed()) {
            route(batch);
        } else {
            buffer(0, batch);
        }
        // When memory is short, the fullest buffer makes a smaller segment.
        while (!memory.tryResize(bufferedBytes.get() + replication.heldBytes())) {
            int fullest = IntStream.range(0, buffers.size())
                    .boxed()
                    .max(Comparator.comparingLong(buffer -> buffers.get(buffer).bytes()))
                    .orElseThrow();
            if (buffers.get(fullest).bytes() > replication.heldBytes()) {
                flush(fullest);
            } else if (replication.heldBytes() > 0) {
                synchronized (this) {
                    replication.flush(false);
                }
            } else {
                break;
            }
        }
    }

    /// Stores what is left, and returns once all of it is synced. No append may be running.
    WrittenPart finish(Cancellation cancellation) {
        AtomicInteger next = new AtomicInteger();
        Lanes.run(bufferedBytes.get() < PARALLEL_BYTES ? 1 : Math.min(CORES, buffers.size()), cancellation, _ -> {
            for (int buffer = next.getAndIncrement(); buffer < buffers.size(); buffer = next.getAndIncrement()) {
                cancellation.check();
                flush(buffer);
            }
        });
        synchronized (this) {
            replication.flush(true);
            finished = true;
            return new WrittenPart(
                    term,
                    new Part(id, rows, Ints.asList(segmentCounts), Longs.asList(fragmentBytes), statistics),
                    replication);
        }
    }

    private boolean isKeyed() {
        return !table.dimension() && !table.fragmentBy().isEmpty();
    }

    /// The fragments, from a random start, in an order that visits each worker in turn.
    private static List<Integer> takingTurns(Placement placement) {
        Multiset<List<UUID>> seen = HashMultiset.create();
        int[] turns = placement.owners().stream()
                .mapToInt(owners -> seen.add(owners.stream().limit(1).toList(), 1))
                .toArray();
        List<Integer> order = new ArrayList<>(Ints.asList(Rows.range(0, turns.length)));
        order.sort(Comparator.comparingInt(fragment -> turns[fragment]));
        Collections.rotate(order, ThreadLocalRandom.current().nextInt(order.size()));
        return order;
    }

    private void route(Batch batch) {
        List<Integer> key = table.fragmentBy();
        int[] fragments =
                Fragmenting.fragmentsOf(batch.project(key).columns(), table.types(key), batch.size(), buffers.size());
        int[][] rowsOf = Rows.byBucket(fragments, buffers.size());
        for (int fragment = 0; fragment < rowsOf.length; fragment++) {
            int count = rowsOf[fragment].length;
            if (count > 0) {
                buffer(fragment, count == batch.size() ? batch : batch.select(rowsOf[fragment], count));
            }
        }
    }

    private void buffer(int buffer, Batch batch) {
        buffers.get(buffer).add(batch).forEach(complete -> encode(buffer, complete));
    }

    private void flush(int buffer) {
        buffers.get(buffer).take().ifPresent(taken -> encode(buffer, taken));
    }

    private void encode(int buffer, BatchBuilder builder) {
        Batch batch = builder.build();
        EncodedSegment segment =
                Segments.encode(table.sortBy().isEmpty() ? batch : Sorting.sort(batch, table.sortBy()));
        List<ColumnStatistics> measured = StatisticsGatherer.gather(batch);
        synchronized (this) {
            int fragment = isKeyed() ? buffer : rotation.next();
            SegmentData data = new SegmentData(
                    new SegmentId(id, fragment, segmentCounts[fragment]++), segment.header(), segment.blocks());
            replication.add(data);
            fragmentBytes[fragment] += data.bytes();
            rows += batch.size();
            statistics = ColumnStatistics.merge(statistics, measured);
        }
    }

    @Override
    public synchronized void close() {
        memory.close();
        if (!finished) {
            term.retention().release(id);
        }
    }
}
