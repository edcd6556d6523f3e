package dev.mart.server.write;

import com.google.common.math.IntMath;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.staging.StagedRows;
import dev.mart.engine.staging.Staging;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Collects the rows of one fragment until they make a segment. Any thread may use it.
final class RowBuffer {
    /// Wide rows make a segment before they reach [Segments#MAX_ROWS].
    private static final long MAX_SEGMENT_BYTES = 48 << 20;

    private final Staging staging;
    /// The bytes in all the buffers of a part.
    private final AtomicLong totalBytes;

    private @Nullable StagedRows rows;
    private boolean lastWasFull;
    private volatile long bytes;

    RowBuffer(Staging staging, AtomicLong totalBytes) {
        this.staging = staging;
        this.totalBytes = totalBytes;
    }

    List<StagedRows> add(Batch batch) {
        return add(staging.prepare(batch), Rows.range(0, batch.size()));
    }

    /// Adds the `chosen` rows of a [prepared][Staging#prepare] batch. Returns the segments' worth of rows that
    /// are now complete, which most often is none.
    synchronized List<StagedRows> add(Batch batch, int[] chosen) {
        List<StagedRows> complete = new ArrayList<>(0);
        if (rows != null && rows.wouldSwellBy(batch)) {
            take().ifPresent(complete::add);
        }
        for (int from = 0; from < chosen.length; ) {
            StagedRows builder = rows == null ? newBuilder(chosen.length - from) : rows;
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
    synchronized Optional<StagedRows> take() {
        Optional<StagedRows> taken = Optional.ofNullable(rows);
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
    private StagedRows newBuilder(int firstRows) {
        return staging.newRows(
                lastWasFull ? Segments.MAX_ROWS : IntMath.ceilingPowerOfTwo(Math.min(firstRows, Segments.MAX_ROWS)));
    }

    private void resize(long newBytes) {
        totalBytes.addAndGet(newBytes - bytes);
        bytes = newBytes;
    }
}
