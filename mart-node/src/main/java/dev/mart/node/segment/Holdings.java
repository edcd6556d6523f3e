package dev.mart.node.segment;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Peer;
import dev.mart.common.message.SegmentId;
import dev.mart.common.message.TableVersion;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.SegmentHeader;
import dev.mart.node.store.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The segments and dimensions of one node, ready to be read. What is asked for and missing is fetched and kept.
public final class Holdings implements AutoCloseable {
    private final UUID self;
    private final SegmentStore store;
    private final SegmentTransfer transfer;
    private final Caches caches;
    private final Cache<SegmentId, CachedSegment> open;
    private final TableVersions versions;
    private final LongAdder dimensionPulls = new LongAdder();

    public Holdings(UUID self, SegmentStore store, SegmentTransfer transfer, Caches caches) {
        this.self = self;
        this.store = store;
        this.transfer = transfer;
        this.caches = caches;
        versions = new TableVersions(caches.headerBytes());
        open = Caffeine.newBuilder()
                .maximumWeight(caches.headerBytes())
                .executor(Runnable::run)
                .<SegmentId, CachedSegment>weigher((_, segment) -> segment.retainedBytes())
                .<SegmentId, CachedSegment>removalListener(
                        (_, segment, _) -> requireNonNull(segment).dropBlocks())
                .build();
    }

    /// The segments that hold one fragment's rows. Only `withRowIds` can their ids be read.
    public List<Segment> fragment(
            TableVersion table, int fragment, boolean withRowIds, List<Peer> sources, Cancellation cancellation) {
        return versions.read(table, fragment, withRowIds, ids -> segments(ids, sources, cancellation));
    }

    /// The segments, in order. Fails with 58000 if one is neither here nor at one of `sources`.
    public List<Segment> segments(List<SegmentId> ids, List<Peer> sources, Cancellation cancellation) {
        List<Segment> segments = new ArrayList<>(ids.size());
        boolean ensured = false;
        for (SegmentId id : ids) {
            CachedSegment segment = open.getIfPresent(id);
            if (segment == null) {
                if (!ensured) {
                    transfer.ensure(ids.subList(segments.size(), ids.size()), sources, cancellation);
                    ensured = true;
                }
                CachedSegment opened = new CachedSegment(id, readHeader(id), caches.blocks(), store, transfer);
                segment = open.get(id, _ -> opened);
            }
            segments.add(segment);
        }
        return segments;
    }

    public Dimension dimension(TableVersion table, List<Peer> sources, Cancellation cancellation) {
        return caches.dimensions().get(self, table, () -> {
            List<SegmentId> ids = table.segments(0);
            if (transfer.ensure(ids, sources, cancellation) > 0) {
                dimensionPulls.increment();
            }
            List<SqlType> withRowIds = Stream.concat(table.types().stream(), Stream.of(SqlType.BIGINT))
                    .toList();
            return new Dimension(withRowIds, fragment(table, 0, true, sources, cancellation));
        });
    }

    /// Call after using a dimension, which may have grown.
    public void reweigh(TableVersion dimension) {
        caches.dimensions().reweigh(self, dimension);
    }

    public void delete(List<SegmentId> ids) {
        store.delete(ids);
        open.invalidateAll(ids);
        caches.dimensions().drop(self, ids.stream().map(SegmentId::part).collect(Collectors.toSet()));
    }

    public long dimensionPulls() {
        return dimensionPulls.sum();
    }

    private SegmentHeader readHeader(SegmentId id) {
        try {
            byte[] header = store.header(id);
            if (header == null) {
                throw SqlError.of(SqlState.DATA_CORRUPTED, "segment %s has lost its header", id);
            }
            return SegmentHeader.decode(header);
        } catch (SqlError e) {
            return SegmentHeader.decode(transfer.repair(id, e).header());
        }
    }

    /// Gives this node's share of the caches back to the process.
    @Override
    public void close() {
        open.invalidateAll();
        caches.dimensions().dropAll(self);
    }
}
