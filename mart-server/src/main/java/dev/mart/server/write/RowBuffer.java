package dev.mart.server.write;

import com.google.common.math.IntMath;
import dev.mart.common.type.SqlType;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Collects the rows of one fragment until they make a segment. Any thread may use it.
final class RowBuffer {
    /// Wide rows make a segment before they reach [Segments#MAX_ROWS].
    private static final long MAX_SEGMENT_BYTES = 48 << 20;

    private final List<SqlType> types;
    /// The bytes in all the buffers of a part.
    private final AtomicLong totalBytes;
    /// Empty builders of a whole segment's size, shared by those buffers.
    private final Queue<BatchBuilder> spares;

    private @Nullable BatchBuilder rows;
    private boolean lastWasFull;
    private volatile long bytes;

    RowBuffer(List<SqlType> types, AtomicLong totalBytes, Queue<BatchBuilder> spares) {
        this.spares = spares;
        this.types = types;
        this.totalBytes = totalBytes;
    }

    List<BatchBuilder> add(Batch batch) {
        return add(batch, Rows.range(0, batch.size()));
    }

    /// Adds the `chosen` rows of `batch`. Returns the segments' worth of rows that are now complete, which most often
    /// is none.
    synchronized List<BatchBuilder> add(Batch batch, int[] chosen) {
        List<BatchBuilder> complete = new ArrayList<>(0);
        for (int from = 0; from < chosen.length; ) {
            BatchBuilder builder = rows == null ? newBuilder(chosen.length - from) : rows;
            rows = builder;
            int to = Math.min(chosen.length, from + Segments.MAX_ROWS - builder.size());
            builder.append(batch, to - from == chosen.length ? chosen : Arrays.copyOfRange(chosen, from, to));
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
    private BatchBuilder newBuilder(int firstRows) {
        if (!lastWasFull) {
            return new BatchBuilder(types, IntMath.ceilingPowerOfTwo(Math.min(firstRows, Segments.MAX_ROWS)));
        }
        return Objects.requireNonNullElseGet(spares.poll(), () -> new BatchBuilder(types, Segments.MAX_ROWS));
    }

    private void resize(long newBytes) {
        totalBytes.addAndGet(newBytes - bytes);
        bytes = newBytes;
    }
}
