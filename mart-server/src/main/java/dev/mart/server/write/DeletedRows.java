package dev.mart.server.write;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.message.SegmentId;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.DeleteBitmaps;
import dev.mart.engine.segment.SegmentWriter;
import dev.mart.engine.staging.StagedRows;
import dev.mart.engine.staging.Staging;
import dev.mart.server.leader.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// Collects rows to delete, at a bit each, and stores them as a part.
final class DeletedRows implements AutoCloseable {
    private static final int BYTES_PER_BITMAP = 128;

    private final Map<SegmentId, BitSet> bitmaps = new HashMap<>();
    private final MemoryBudget memory;

    DeletedRows(MemoryBudget memory) {
        this.memory = memory.child();
    }

    /// The segment's bitmap, to [#set] at least one row in.
    BitSet of(SegmentId segment) {
        return bitmaps.computeIfAbsent(segment, _ -> {
            memory.reserve(BYTES_PER_BITMAP);
            return new BitSet(0);
        });
    }

    /// Returns false if the row was deleted already.
    @CanIgnoreReturnValue
    boolean set(BitSet bitmap, int row) {
        boolean fresh = !bitmap.get(row);
        int capacity = bitmap.size();
        bitmap.set(row);
        if (bitmap.size() > capacity) {
            memory.reserve((bitmap.size() - capacity) / Byte.SIZE);
        }
        return fresh;
    }

    /// Deletes those of the 64 rows from `64 * index` that `word` has bits for.
    void setWord(SegmentId segment, int index, long word) {
        BitSet bitmap = of(segment);
        for (long bits = word; bits != 0; bits &= bits - 1) {
            set(bitmap, index * Long.SIZE + Long.numberOfTrailingZeros(bits));
        }
    }

    boolean isEmpty() {
        return bitmaps.isEmpty();
    }

    /// Each bitmap goes to the fragment of the rows that it is for, and so to the same workers.
    WrittenPart write(Term term, boolean dimension) {
        Map<UUID, Long> rowsByPart = new LinkedHashMap<>();
        bitmaps.forEach((segment, bitmap) -> rowsByPart.merge(segment.part(), (long) bitmap.cardinality(), Long::sum));
        Map<UUID, Integer> places = new HashMap<>();
        List<Deletion> deletions = new ArrayList<>();
        rowsByPart.forEach((part, rows) -> {
            places.put(part, deletions.size());
            deletions.add(new Deletion(part, rows));
        });
        try (PartStream stream = new PartStream(term, dimension)) {
            bitmaps.keySet().stream()
                    .collect(Collectors.groupingBy(SegmentId::fragment))
                    .forEach((fragment, segments) -> {
                        RowBuffer buffer = new RowBuffer(new Staging(DeleteBitmaps.TYPES), new AtomicLong());
                        Consumer<StagedRows> store = words -> {
                            SegmentWriter blocks = new SegmentWriter(words.size());
                            words.columns(List.of()).forEachRemaining(blocks::add);
                            stream.add(fragment, blocks, List.of());
                        };
                        for (SegmentId segment : segments) {
                            buffer.add(DeleteBitmaps.encode(
                                            requireNonNull(places.get(segment.part())), segment.index(), of(segment)))
                                    .forEach(store);
                        }
                        buffer.take().ifPresent(store);
                    });
            return stream.finish(deletions);
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
