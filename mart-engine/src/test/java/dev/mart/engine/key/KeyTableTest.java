package dev.mart.engine.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    @Test
    void keysWithOneHashStayApart() {
        // The second column cancels the first, so every row has the same hash.
        long[] first = {1, 2, 3, 2, 4};
        long[] second =
                Arrays.stream(first).map(value -> -KeyHash.mix(0, value)).toArray();
        Batch keys = new Batch(List.of(new LongVector(first, null), new LongVector(second, null)), first.length);
        assertThat(Arrays.stream(KeyHash.of(keys, 0)).distinct()).hasSize(1);

        KeyTable table = new KeyTable(List.of(Layout.LONG, Layout.LONG), 0);
        assertThat(table.insert(keys.slice(0, 4))).containsExactly(0, 1, 2, 1);
        assertThat(table.find(keys)).containsExactly(0, 1, 2, 1, KeyTable.ABSENT);
    }

    @Test
    void nullIsNotTheIntegerThatSharesItsHash() {
        KeyTable table = new KeyTable(List.of(Layout.LONG));
        Batch nullKey = Batch.ofNulls(List.of(SqlType.BIGINT), 1);
        Batch twin = new Batch(List.of(new LongVector(new long[] {0x6E756C6C6E756C6CL}, null)), 1);
        assertThat(KeyHash.of(twin, 0)).isEqualTo(KeyHash.of(nullKey, 0));

        assertThat(table.insert(nullKey)).containsExactly(0);
        assertThat(table.find(twin)).containsExactly(KeyTable.ABSENT);
        assertThat(table.insert(twin)).containsExactly(1);
    }
}
