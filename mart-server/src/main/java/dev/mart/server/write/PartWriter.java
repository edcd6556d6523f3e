package dev.mart.server.write;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.SegmentWriter;
import dev.mart.engine.staging.StagedRows;
import dev.mart.engine.staging.Staging;
import dev.mart.engine.statistics.StatisticsGatherer;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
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

    private final TableDefinition table;
    private final MemoryBudget memory;

    private final Staging staging;
    private final List<RowBuffer> buffers;
    private final AtomicLong bufferedBytes = new AtomicLong();
    /// The fragments that a table without FRAGMENT BY gives its segments to, one after another.
    private final Iterator<Integer> rotation;

    private final PartStream stream;

    PartWriter(Term term, TableDefinition table, MemoryBudget memory) {

        this.table = table;
        this.memory = memory.child();
        Placement placement = term.state().placement();

        staging = new Staging(table.types());
        buffers = Stream.generate(() -> new RowBuffer(staging, bufferedBytes))
                .limit(isKeyed() ? placement.fragments() : 1)
                .toList();
        rotation = Iterators.cycle(table.dimension() || isKeyed() ? List.of(0) : takingTurns(placement));
        stream = new PartStream(term, table.dimension());
    }

    void append(Batch batch) {
        if (isKeyed()) {
            route(batch);
        } else {
            encodeAll(0, buffers.getFirst().add(batch));
        }
        // When memory is short, the fullest buffer makes a smaller segment.
        while (!memory.tryResize(bufferedBytes.get() + staging.retainedBytes() + stream.heldBytes())) {
            if (staging.shrink()) {
                continue;
            }
            int fullest = IntStream.range(0, buffers.size())
                    .boxed()
                    .max(Comparator.comparingLong(buffer -> buffers.get(buffer).bytes()))
                    .orElseThrow();
            if (buffers.get(fullest).bytes() > stream.heldBytes()) {
                flush(fullest);
            } else if (stream.heldBytes() > 0) {
                stream.flush();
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
        return stream.finish(List.of());
    }

    /// The size of the segments made so far.
    long bytes() {
        return stream.bytes();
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
        Batch prepared = staging.prepare(batch);
        for (int fragment = 0; fragment < rowsOf.length; fragment++) {
            if (rowsOf[fragment].length > 0) {
                encodeAll(fragment, buffers.get(fragment).add(prepared, rowsOf[fragment]));
            }
        }
    }

    private void encodeAll(int buffer, List<StagedRows> segments) {
        segments.forEach(complete -> encode(buffer, complete));
    }

    private void flush(int buffer) {
        buffers.get(buffer).take().ifPresent(taken -> encode(buffer, taken));
    }

    private void encode(int buffer, StagedRows rows) {
        SegmentWriter blocks = new SegmentWriter(rows.size());
        List<ColumnStatistics> measured = new ArrayList<>();
        Iterator<Vector> columns = rows.columns(table.sortBy());
        List<Integer> dropped = table.storage().dropped();
        for (int block = 0; block < table.columns().size() + dropped.size(); block++) {
            Vector values =
                    dropped.contains(block) ? FlatVector.repeat(Layout.LONG, Value.NULL, rows.size()) : columns.next();
            blocks.add(values);
            measured.add(StatisticsGatherer.measure(values));
        }
        staging.recycle(rows);
        stream.add(isKeyed() ? buffer : nextFragment(), blocks, measured);
    }

    private synchronized int nextFragment() {
        return rotation.next();
    }

    @Override
    public void close() {
        memory.close();
        stream.close();
    }
}
