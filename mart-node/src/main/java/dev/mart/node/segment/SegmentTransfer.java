package dev.mart.node.segment;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Striped;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.RpcClient;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.segment.SegmentHeader;
import dev.mart.node.store.Locks;
import dev.mart.node.store.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The one way that segments enter and leave a node: by id, from any holder, and never without their checksums
/// being checked.
public final class SegmentTransfer {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentTransfer.class);
    private static final int IDS_PER_REQUEST = 256;
    private static final long BYTES_PER_SCRUB = 4 << 20;

    private final UUID self;
    private final SegmentStore store;
    private final RpcClient client;
    /// Whoever fetches a segment holds its lock, so that others who need it wait and do not fetch it again.
    private final Striped<Lock> fetching = Striped.lazyWeakLock(1 << 16);
    private final LongAdder fetchedSegments = new LongAdder();
    private final LongAdder servedBytes = new LongAdder();
    private final LongAdder repairedSegments = new LongAdder();
    private volatile List<Peer> peers = List.of();

    public SegmentTransfer(UUID self, SegmentStore store, RpcClient client) {
        this.self = self;
        this.store = store;
        this.client = client;
    }

    /// Sets the nodes that are asked for a sound copy of a damaged segment.
    public void knowPeers(List<Peer> peers) {
        this.peers = peers;
    }

    /// Checks the segments and syncs them to disk.
    public void receive(List<SegmentData> segments) {
        segments.forEach(SegmentTransfer::verify);
        store.write(segments);
    }

    /// Sound copies of the first of `ids` that are here, as many as suit one message.
    public List<SegmentData> serve(List<SegmentId> ids) {
        List<SegmentData> segments = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < ids.size() && bytes < SegmentData.MESSAGE_BYTES; i++) {
            SegmentData segment = readIfSound(ids.get(i));
            if (segment != null) {
                segments.add(segment);
                bytes += segment.bytes();
            }
        }
        servedBytes.add(bytes);
        return segments;
    }

    public List<SegmentId> missing(List<SegmentId> ids) {
        return ids.stream().filter(id -> !store.contains(id)).toList();
    }

    /// Fetches those of `ids` that are not here, trying `sources` in order, and returns how many it fetched. Fails
    /// with 58000 if no source has one, but only after getting all the others.
    public int ensure(List<SegmentId> ids, List<Peer> sources, Cancellation cancellation) {
        List<SegmentId> wanted = missing(ids);
        List<String> unreachable = new ArrayList<>();
        AtomicInteger fetched = new AtomicInteger();
        for (Peer source : others(sources)) {
            try {
                for (List<SegmentId> some : Lists.partition(wanted, IDS_PER_REQUEST)) {
                    fetchAll(some, source, cancellation, fetched);
                }
            } catch (SourceFailed e) {
                unreachable.add(e.getMessage());
            }
            wanted = missing(wanted);
        }
        if (!wanted.isEmpty()) {
            throw SqlError.of(
                            SqlState.SYSTEM_ERROR,
                            "node %s lacks segment %s, and no node that it can reach has a sound copy",
                            self,
                            wanted.getFirst())
                    .detail(unreachable.isEmpty() ? null : String.join("\n", unreachable));
        }
        return fetched.get();
    }

    /// Gets a sound copy of a segment that could not be read because of `fault`, and stores it over the damaged
    /// one. Throws `fault` if that is not the disk's, or if there is no such copy.
    SegmentData repair(SegmentId id, SqlError fault) {
        if (fault.state() != SqlState.DATA_CORRUPTED && fault.state() != SqlState.IO_ERROR) {
            throw fault;
        }
        SegmentData copy = repair(id, peers);
        if (copy == null) {
            throw fault.detail("Segment %s is damaged on node %s, and no node that it can reach has a sound copy."
                    .formatted(id, self));
        }
        return copy;
    }

    /// Checks the first few megabytes of `ids`, and repairs those that are damaged from `sources`.
    /// Returns the others. Segments that are not here are passed over.
    public List<SegmentId> scrub(List<SegmentId> ids, List<Peer> sources) {
        int checked = 0;
        for (long bytes = 0; checked < ids.size() && bytes < BYTES_PER_SCRUB; checked++) {
            SegmentId id = ids.get(checked);
            SegmentData segment = readIfSound(id);
            if (segment == null && store.stateOf(id) != SegmentStore.State.ABSENT) {
                segment = repair(id, sources);
            }
            bytes += segment == null ? 0 : segment.bytes();
        }
        return List.copyOf(ids.subList(checked, ids.size()));
    }

    private @Nullable SegmentData repair(SegmentId id, List<Peer> sources) {
        Lock lock = fetching.get(id);
        lock.lock();
        try {
            SegmentData repairedMeanwhile = readIfSound(id);
            if (repairedMeanwhile != null) {
                return repairedMeanwhile;
            }
            for (Peer source : others(sources)) {
                try {
                    for (SegmentData copy : fetch(List.of(id), source)) {
                        replace(copy, source);
                        return copy;
                    }
                } catch (SourceFailed e) {
                    LOG.warn("Could not repair segment {} from {}: {}", id, source, e.getMessage());
                }
            }
        } finally {
            lock.unlock();
        }
        LOG.error("Segment {} is damaged, and no node that can be reached has a sound copy", id);
        return null;
    }

    public long fetchedSegments() {
        return fetchedSegments.sum();
    }

    public long servedBytes() {
        return servedBytes.sum();
    }

    public long repairedSegments() {
        return repairedSegments.sum();
    }

    private void fetchAll(List<SegmentId> ids, Peer source, Cancellation cancellation, AtomicInteger fetched) {
        // The locks are given up after each message, so that a long transfer does not keep a query from its segments.
        for (int before = -1; before < fetched.get(); ) {
            before = fetched.get();
            cancellation.check();
            Locks.holding(fetching.bulkGet(ids), () -> {
                List<SegmentId> wanted = missing(ids);
                if (!wanted.isEmpty()) {
                    List<SegmentData> segments = fetch(wanted, source);
                    List<SegmentData> damaged = segments.stream()
                            .filter(segment -> store.stateOf(segment.id()) == SegmentStore.State.UNREADABLE)
                            .toList();
                    store.write(segments);
                    damaged.forEach(segment -> repaired(segment.id(), source));
                    fetchedSegments.add(segments.size());
                    fetched.addAndGet(segments.size());
                }
            });
        }
    }

    private List<SegmentData> fetch(List<SegmentId> ids, Peer source) {
        try {
            List<SegmentData> segments = Calls.await(client.call(source, new Request.FetchSegments(ids)))
                    .segments();
            segments.forEach(SegmentTransfer::verify);
            return segments;
        } catch (SqlError e) {
            throw new SourceFailed(e);
        }
    }

    /// The query that found the damage has its copy, whether or not the disk will take it.
    private void replace(SegmentData copy, Peer source) {
        try {
            store.replace(copy);
            repaired(copy.id(), source);
        } catch (SqlError e) {
            LOG.warn("Could not store the repaired segment {}: {}", copy.id(), e.getMessage());
        }
    }

    private void repaired(SegmentId id, Peer source) {
        repairedSegments.increment();
        LOG.warn("Repaired segment {} from {}", id, source);
    }

    private @Nullable SegmentData readIfSound(SegmentId id) {
        try {
            byte[] header = store.header(id);
            if (header == null) {
                return null;
            }
            List<byte[]> blocks = IntStream.range(
                            0, SegmentHeader.decode(header).columns())
                    .mapToObj(column -> store.block(id, column))
                    .toList();
            SegmentData segment = new SegmentData(id, header, blocks);
            verify(segment);
            return segment;
        } catch (SqlError e) {
            LOG.warn("Could not read segment {}: {}", id, e.getMessage());
            return null;
        }
    }

    private List<Peer> others(List<Peer> nodes) {
        return nodes.stream().filter(node -> !node.id().equals(self)).toList();
    }

    private static void verify(SegmentData segment) {
        SegmentHeader header = SegmentHeader.decode(segment.header());
        if (header.columns() != segment.blocks().size()) {
            throw SqlError.of(
                    SqlState.DATA_CORRUPTED,
                    "segment %s has %d of its %d blocks",
                    segment.id(),
                    segment.blocks().size(),
                    header.columns());
        }
        for (int column = 0; column < header.columns(); column++) {
            header.verify(column, segment.blocks().get(column));
        }
    }

    /// The fault is the source's and not this node's, so another source may do.
    private static final class SourceFailed extends RuntimeException {
        SourceFailed(SqlError cause) {
            super(cause.getMessage(), cause);
        }
    }
}
