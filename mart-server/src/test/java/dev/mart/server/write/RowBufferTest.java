package dev.mart.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.staging.StagedRows;
import dev.mart.engine.staging.Staging;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RowBufferTest {
    @Test
    void oneLongTextDoesNotUnfoldTheRepeatedOnesBeforeIt() {
        AtomicLong bytes = new AtomicLong();
        RowBuffer buffer = new RowBuffer(new Staging(List.of(SqlType.TEXT)), bytes);
        assertThat(buffer.add(texts("x".repeat(100), 50_000))).isEmpty();
        long asCodes = bytes.get();

        List<StagedRows> complete = buffer.add(texts("y".repeat(1000), 1));

        assertThat(complete).extracting(StagedRows::size).containsExactly(50_000);
        assertThat(complete.getFirst().retainedBytes()).isEqualTo(asCodes).isLessThan(300_000);
        assertThat(buffer.take().orElseThrow().size()).isOne();
    }

    private static Batch texts(String text, int rows) {
        return new Batch(List.of(FlatVector.of(Layout.TEXT, Collections.nCopies(rows, Value.of(text)))), rows);
    }
}
