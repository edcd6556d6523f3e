package dev.mart.server.write;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.catalog.Part;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.engine.segment.EncodedSegment;
import dev.mart.engine.segment.SegmentWriter;
import dev.mart.server.leader.Term;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/// Numbers the segments of one new part and sends them to the nodes. Many threads may add at once.
final class PartStream implements AutoCloseable {
    private final Term term;
    private final UUID id;
    private final Replication replication;
    private final int[] segmentCounts;
    private final long[] fragmentBytes;
    private List<ColumnStatistics> statistics = List.of();
    private long rows;
    private boolean finished;

    PartStream(Term term, boolean dimension) {
        this.term = term;
        segmentCounts = new int[dimension ? 1 : term.state().placement().fragments()];
        fragmentBytes = new long[segmentCounts.length];
        replication = new Replication(term, dimension);
        id = term.retention().newPart();
    }

    void add(int fragment, SegmentWriter blocks, List<ColumnStatistics> measured) {
        EncodedSegment segment = blocks.finish();
        synchronized (this) {
            SegmentData data = new SegmentData(
                    new SegmentId(id, fragment, segmentCounts[fragment]++), segment.header(), segment.blocks());
            replication.add(data);
            fragmentBytes[fragment] += data.bytes();
            rows += blocks.rows();
            statistics = ColumnStatistics.merge(statistics, measured);
        }
    }

    synchronized long bytes() {
        return Arrays.stream(fragmentBytes).sum();
    }

    /// The size of the segments that are waiting or on their way.
    long heldBytes() {
        return replication.heldBytes();
    }

    synchronized void flush() {
        replication.flush(false);
    }

    /// Returns once all of the part is synced.
    synchronized WrittenPart finish(List<Deletion> deletions) {
        replication.flush(true);
        finished = true;
        return new WrittenPart(
                term,
                new Part(id, rows, Ints.asList(segmentCounts), Longs.asList(fragmentBytes), statistics, deletions),
                replication);
    }

    @Override
    public synchronized void close() {
        if (!finished) {
            term.retention().release(id);
        }
    }
}
