package dev.mart.engine.function;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.TextBuilder;

/// Bounds the text that functions make, so that one call cannot fill the heap.
final class TextLimits {
    private static final int MAX_VALUE_MEGABYTES = 16;
    private static final int MAX_BATCH_MEGABYTES = 128;

    private TextLimits() {}

    /// Call it before making a value of this size.
    static void check(long bytes) {
        if (bytes > MAX_VALUE_MEGABYTES << 20) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "requested length too large")
                    .detail("A function's result may have up to " + MAX_VALUE_MEGABYTES + " MB.");
        }
    }

    static void checkBatch(long bytes) {
        if (bytes > MAX_BATCH_MEGABYTES << 20) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a function's results for one batch of rows exceed %s MB",
                    MAX_BATCH_MEGABYTES);
        }
    }

    static void append(byte[] utf8, int from, int to, TextBuilder into) {
        check(to - from);
        checkBatch((long) into.usedBytes() + to - from);
        into.appendBytes(utf8, from, to);
    }
}
