package dev.mart.engine.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeleteBitmapsTest {
    @Test
    void layoutIsPinned() {
        BitSet deleted = new BitSet();
        IntStream.of(0, 2, 191, 65535).forEach(deleted::set);
        Batch rows = DeleteBitmaps.encode(1, 7, deleted);
        assertThat(IntStream.range(0, rows.size()).mapToObj(rows::row))
                .containsExactly(row(1, 7, 0, 5), row(1, 7, 2, Long.MIN_VALUE), row(1, 7, 1023, Long.MIN_VALUE));

        long[] words = new long[1024];
        DeleteBitmaps.decode(Segments.encode(rows).open(), (_, _, _, index, word) -> words[index] = word);
        assertThat(BitSet.valueOf(words)).isEqualTo(deleted);
    }

    private static List<Value> row(long... values) {
        return Arrays.stream(values).mapToObj(Value::of).toList();
    }
}
