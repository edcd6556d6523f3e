package dev.mart.engine.exec;

import com.google.common.math.LongMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Limit;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import java.util.concurrent.atomic.AtomicLong;

/// Skips `offset` rows, and passes those up to the `end`th.
record RowLimit(long offset, long end) {
    static RowLimit of(Limit limit, Task task) {
        long offset = task.value(limit.offset()) instanceof Value.Int64(long rows) ? rows : 0;
        long count = task.value(limit.count()) instanceof Value.Int64(long rows) ? rows : Long.MAX_VALUE;
        if (offset < 0) {
            throw SqlError.of(SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE, "OFFSET must not be negative");
        }
        if (count < 0) {
            throw SqlError.of(SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, "LIMIT must not be negative");
        }
        return new RowLimit(limit.partial() ? 0 : offset, count == 0 ? 0 : LongMath.saturatedAdd(offset, count));
    }

    Source over(Source input) {
        if (end == 0) {
            return _ -> {};
        }
        AtomicLong seen = new AtomicLong();
        return Sources.through(input, sink -> batch -> {
            long first = seen.getAndAdd(batch.size());
            int from = Math.clamp(offset - first, 0, batch.size());
            int to = Math.clamp(end - first, 0, batch.size());
            return (from >= to || sink.accept(batch.slice(from, to))) && first + batch.size() < end;
        });
    }
}
