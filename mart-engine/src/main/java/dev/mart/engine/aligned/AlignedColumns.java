package dev.mart.engine.aligned;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.mart.common.error.SqlError;
import dev.mart.engine.segment.RowIndex;
import dev.mart.engine.segment.Segment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A process's aligned columns. One is built, in the background, once queries have missed it twice. If they test it,
/// it is also given an index while there is room.
public final class AlignedColumns {
    private static final Logger LOG = LoggerFactory.getLogger(AlignedColumns.class);
    private static final int ENTRY_BYTES = 256;
    private static final int MISSES_TO_BUILD = 2;

    /// Telling the cache of a hit costs more than the hit, so it learns what is in use from a sample.
    private static final int HITS_PER_SAMPLE = 8;
    /// Building costs several queries' time, which is lost if the column is soon evicted.
    private static final int MISSES_TO_BUILD_WHEN_FULL = 32;

    /// Segments that have every attribute aligned, and those that do not.
    public record Coverage(List<AlignedSegment> aligned, List<Segment> rest) {}

    /// A query looks up thousands of these, so attributes are interned, and told apart by identity.
    private record Key(Segment segment, Attribute.Id attribute) {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && attribute == key.attribute && segment.equals(key.segment);
        }

        @Override
        public int hashCode() {
            return 31 * segment.hashCode() + System.identityHashCode(attribute);
        }
    }

    private record Entry(int misses, @Nullable AlignedColumn column) {
        @Nullable
        AlignedColumn columnOf(Attribute attribute) {
            return column != null && column.isOf(attribute) ? column : null;
        }

        int bytes() {
            return ENTRY_BYTES + (column == null ? 0 : (int) column.codes.retainedBytes());
        }
    }

    private final Interner<Attribute.Id> ids = Interners.newWeakInterner();
    private final long limitBytes;
    private final Executor builder;
    private final Cache<Key, Entry> entries;
    private final RowIndexes indexes = new RowIndexes();

    /// Builds on one thread, and forgets requests that pile up: queries will make them again.
    public AlignedColumns(long limitBytes) {
        this(
                limitBytes,
                new ThreadPoolExecutor(
                        0,
                        1,
                        1,
                        TimeUnit.SECONDS,
                        new ArrayBlockingQueue<>(256),
                        Thread.ofPlatform().name("aligner").daemon().factory(),
                        new ThreadPoolExecutor.DiscardPolicy()));
    }

    public AlignedColumns(long limitBytes, Executor builder) {
        this.limitBytes = limitBytes;
        this.builder = builder;
        entries = Caffeine.newBuilder()
                .maximumWeight(limitBytes)
                .<Key, Entry>weigher((_, entry) -> entry.bytes())
                // Frees the columns of dropped tables.
                .expireAfterAccess(Duration.ofDays(7))
                .<Key, Entry>evictionListener((_, entry, _) -> dropIndex(requireNonNull(entry)))
                .executor(Runnable::run)
                .build();
    }

    public boolean hasMemory() {
        return limitBytes > 0;
    }

    public long usedBytes() {
        return columnBytes() + indexes.usedBytes();
    }

    private long columnBytes() {
        return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }

    /// Sorts the segments by whether they have the attributes now, and counts the misses of those that do not. The
    /// query has conditions on the attributes whose places are in `tested`.
    public Coverage cover(List<Segment> segments, List<Attribute> attributes, BitSet tested) {
        List<Attribute.Id> wanted =
                attributes.stream().map(Attribute::id).map(ids::intern).toList();
        Policy<Key, Entry> quiet = entries.policy();
        Coverage coverage = new Coverage(new ArrayList<>(), new ArrayList<>());
        boolean lacksIndex = false;
        for (Segment segment : segments) {
            List<AlignedColumn> columns = new ArrayList<>(wanted.size());
            boolean isSample = ThreadLocalRandom.current().nextInt(HITS_PER_SAMPLE) == 0;
            for (int place = 0; place < wanted.size(); place++) {
                Key key = new Key(segment.whole(), wanted.get(place));
                Entry entry = isSample ? entries.getIfPresent(key) : quiet.getIfPresentQuietly(key);
                AlignedColumn column = entry == null ? null : entry.columnOf(attributes.get(place));
                if (column != null) {
                    lacksIndex |= tested.get(place) && column.lacksIndex();
                    columns.add(column);
                }
            }
            if (columns.size() == wanted.size()) {
                coverage.aligned().add(new AlignedSegment(segment, attributes, columns));
            } else {
                coverage.rest().add(segment);
            }
        }
        boolean builds = !coverage.rest().isEmpty()
                && bytesToAlign(segments, attributes) <= limitBytes
                && countMisses(coverage.rest(), attributes);
        // Only new columns push out older indexes, or indexes that do not all fit would be built without end.
        BooleanSupplier hasRoom = () -> !isFull(builds ? columnBytes() : usedBytes());
        if ((builds || lacksIndex) && hasRoom.getAsBoolean()) {
            builder.execute(() -> tested.stream().forEach(place -> index(segments, wanted.get(place), hasRoom)));
        }
        return coverage;
    }

    private boolean isFull(long bytes) {
        return bytes > limitBytes - limitBytes / 16;
    }

    private static long bytesToAlign(List<Segment> segments, List<Attribute> attributes) {
        return segments.stream().mapToLong(Segment::rows).sum()
                * attributes.stream()
                        .mapToInt(attribute -> attribute.values().codes().bytesPerCode())
                        .sum();
    }

    /// Returns whether some column is now to be built.
    private boolean countMisses(List<Segment> segments, List<Attribute> attributes) {
        boolean builds = false;
        int enough = isFull(columnBytes()) ? MISSES_TO_BUILD_WHEN_FULL : MISSES_TO_BUILD;
        for (Attribute attribute : attributes) {
            Attribute.Id id = ids.intern(attribute.id());
            List<Key> due = new ArrayList<>();
            for (Segment segment : segments) {
                Key key = new Key(segment.whole(), id);
                Entry entry = entries.asMap()
                        .merge(key, new Entry(1, null), (old, _) -> new Entry(old.misses() + 1, old.column()));
                // One that replaces another needs no room.
                if (entry.columnOf(attribute) == null
                        && entry.misses() >= (entry.column() == null ? enough : MISSES_TO_BUILD)) {
                    due.add(key);
                }
            }
            if (!due.isEmpty()) {
                builder.execute(() -> build(attribute, due));
                builds = true;
            }
        }
        return builds;
    }

    private void build(Attribute attribute, List<Key> keys) {
        try {
            for (Key key : keys) {
                Entry entry = entries.getIfPresent(key);
                if (entry != null && entry.columnOf(attribute) == null) {
                    entries.asMap().replace(key, new Entry(0, attribute.align(key.segment())));
                    dropIndex(entry);
                    indexes.shrinkTo(limitBytes - columnBytes());
                }
            }
        } catch (SqlError e) {
            LOG.debug("Gave up aligning a column, as its rows can no longer be read", e);
        }
    }

    private void index(List<Segment> segments, Attribute.Id id, BooleanSupplier hasRoom) {
        for (Segment segment : segments) {
            Key key = new Key(segment.whole(), id);
            Entry entry = entries.policy().getIfPresentQuietly(key);
            AlignedColumn column = entry == null ? null : entry.column();
            if (column != null && column.lacksIndex() && hasRoom.getAsBoolean()) {
                indexes.add(column, RowIndex.of(column.codes, column.rows, column.bounds));
                if (!entries.asMap().containsKey(key)) {
                    indexes.remove(column);
                }
                indexes.shrinkTo(limitBytes - columnBytes());
            }
        }
    }

    private void dropIndex(Entry entry) {
        if (entry.column() != null) {
            indexes.remove(entry.column());
        }
    }
}
