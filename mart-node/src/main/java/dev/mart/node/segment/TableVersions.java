package dev.mart.node.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Storage;
import dev.mart.common.message.RowIds;
import dev.mart.common.message.SegmentId;
import dev.mart.common.message.TableVersion;
import dev.mart.common.type.Value;
import dev.mart.engine.segment.AlteredSegment;
import dev.mart.engine.segment.DeleteBitmaps;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.VersionedSegment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Puts a node's stored segments together into what a version of a table holds. The segments of a table that has
/// only been appended to are read as they are.
final class TableVersions {
    private static final int BYTES_PER_BITMAP = 128;

    private record Key(int fragment, List<TableVersion.PartSegments> parts) {}

    /// For one fragment, each segment's deleted rows from all the bitmaps there.
    private final Cache<Key, Map<SegmentId, long[]>> combined;

    TableVersions(long limitBytes) {
        combined = Caffeine.newBuilder()
                .maximumWeight(limitBytes)
                .expireAfterAccess(Duration.ofMinutes(10))
                .executor(Runnable::run)
                .<Key, Map<SegmentId, long[]>>weigher((key, bitmaps) ->
                        Ints.saturatedCast((long) BYTES_PER_BITMAP * key.parts().size()
                                + bitmaps.values().stream()
                                        .mapToLong(words -> BYTES_PER_BITMAP + (long) Long.BYTES * words.length)
                                        .sum()))
                .build();
    }

    /// The segments of rows in one fragment. `stored` opens segments.
    List<Segment> read(
            TableVersion table, int fragment, boolean withRowIds, Function<List<SegmentId>, List<Segment>> stored) {
        List<SegmentId> ids = table.rowSegments(fragment);
        List<Segment> segments = withCurrentColumns(table, stored.apply(ids));
        List<TableVersion.PartSegments> bitmaps = table.bitmapParts(fragment);
        if (bitmaps.isEmpty() && !withRowIds) {
            return segments;
        }
        Map<SegmentId, long[]> deleted = deletedRows(new Key(fragment, bitmaps), stored);
        return IntStream.range(0, ids.size())
                .<Segment>mapToObj(place -> new VersionedSegment(
                        segments.get(place),
                        deleted.get(ids.get(place)),
                        table.types().size(),
                        RowIds.first(fragment, place)))
                .toList();
    }

    private static List<Segment> withCurrentColumns(TableVersion table, List<Segment> segments) {
        Storage storage = table.storage();
        if (storage.isPlain()) {
            return segments;
        }
        List<AlteredSegment.Source> columns = IntStream.range(0, table.types().size())
                .mapToObj(ordinal -> new AlteredSegment.Source(
                        storage.block(ordinal),
                        table.types().get(ordinal).layout(),
                        storage.fills().getOrDefault(storage.block(ordinal), Value.NULL)))
                .toList();
        return segments.stream()
                .<Segment>map(segment -> new AlteredSegment(segment, columns))
                .toList();
    }

    private Map<SegmentId, long[]> deletedRows(Key key, Function<List<SegmentId>, List<Segment>> stored) {
        Map<SegmentId, long[]> known = combined.getIfPresent(key);
        if (known != null) {
            return known;
        }
        // Opening may wait for the network, so it stays outside the cache's lock.
        Map<SegmentId, long[]> deleted = new HashMap<>();
        for (TableVersion.PartSegments part : key.parts()) {
            for (Segment bitmaps : stored.apply(part.segments(key.fragment()))) {
                DeleteBitmaps.decode(
                        bitmaps,
                        (_, target, segment, index, word) -> deleted.compute(
                                new SegmentId(part.targets().get(target), key.fragment(), segment),
                                (_, bitmap) -> DeleteBitmaps.with(bitmap, index, word)));
            }
        }
        combined.put(key, deleted);
        return deleted;
    }
}
