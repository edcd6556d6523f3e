package dev.mart.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
    @Test
    void everyFormSurvivesTheRoundTrip() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            RandomBatches data = new RandomBatches(random);
            Batch whole = data.batch(data.types(random.nextInt(5)), 1 + random.nextInt(100));
            int count = random.nextInt(100);
            Batch batch = seed % 2 == 0
                    ? whole
                    : whole.select(random.ints(count, -1, whole.size()).toArray(), count);

            Batch decoded = BatchCodec.decode(BatchCodec.encode(batch));
            assertThat(RandomBatches.rows(decoded)).as("seed %d", seed).isEqualTo(RandomBatches.rows(batch));
        }
    }

    @Test
    void writesEachDictionaryEntryInUseOnceAndNoOther() {
        FlatVector entries = FlatVector.of(Layout.TEXT, List.of(Value.of("x".repeat(5000)), Value.of("y".repeat(100))));
        int[] codes = new int[1000];
        Arrays.fill(codes, 1);

        assertThat(BatchCodec.encode(new Batch(List.of(new DictionaryVector(codes, entries)), codes.length)))
                .hasSizeLessThan(200);
    }
}
