package dev.mart.server.write;

import com.google.common.math.IntMath;
import dev.mart.common.type.SqlType;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Collects the rows of one fragment until they make a segment. Any thread may use it.
final class RowBuffer {
    /// Wide rows make a segment before they reach [Segments#MAX_ROWS].
    private static final long MAX_SEGMENT_BYTES = 48 << 20;

    private final List<SqlType> types;
    /// The bytes in all the buffers of a part.
    private final AtomicLong totalBytes;
    private @Nullable BatchBuilder rows;
    private boolean lastWasFull;
    private volatile long bytes;

    RowBuffer(List<SqlType> types, AtomicLong totalBytes) {
        this.types = types;
        this.totalBytes = totalBytes;
    }

    /// Returns the segments' worth of rows that are now complete, which most often is none.
    synchronized List<BatchBuilder> add(Batch batch) {
        List<BatchBuilder> complete = new ArrayList<>(0);
        for (int from = 0; from < batch.size(); ) {
            BatchBuilder builder = rows == null ? new BatchBuilder(types, capacityFor(batch.size() - from)) : rows;
            rows = builder;
            int to = Math.min(batch.size(), from + Segments.MAX_ROWS - builder.size());
            builder.append(batch.slice(from, to));
            from = to;
            resize(builder.retainedBytes());
            if (builder.size() == Segments.MAX_ROWS || bytes >= MAX_SEGMENT_BYTES) {
                take().ifPresent(complete::add);
            }
        }
        return complete;
    }

    /// Empties the buffer.
    synchronized Optional<BatchBuilder> take() {
        Optional<BatchBuilder> taken = Optional.ofNullable(rows);
        lastWasFull = rows != null && rows.size() == Segments.MAX_ROWS;
        rows = null;
        resize(0);
        return taken;
    }

    long bytes() {
        return bytes;
    }

    /// A long load fills one segment after another, which then need neither grow nor be cut to size. Before that, a
    /// power of two doubles to just a segment's size.
    private int capacityFor(int firstRows) {
        return lastWasFull ? Segments.MAX_ROWS : IntMath.ceilingPowerOfTwo(Math.min(firstRows, Segments.MAX_ROWS));
    }

    private void resize(long newBytes) {
        totalBytes.addAndGet(newBytes - bytes);
        bytes = newBytes;
    }
}
