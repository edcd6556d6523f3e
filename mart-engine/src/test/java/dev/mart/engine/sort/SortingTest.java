package dev.mart.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortingTest {
    @Test
    void agreesWithAStableSortOfBoxedRows() {
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            RandomBatches data = new RandomBatches(random);
            Batch batch = data.batch(data.types(4), random.nextInt(seed % 10 == 0 ? 4000 : 300));
            List<Sort.Key> keys = data.keys(1 + random.nextInt(3));

            List<List<Value>> expected = RandomBatches.rows(batch).stream()
                    .sorted(RandomBatches.plainOrder(keys))
                    .toList();
            assertThat(RandomBatches.rows(Sorting.sort(batch, keys)))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }
}
