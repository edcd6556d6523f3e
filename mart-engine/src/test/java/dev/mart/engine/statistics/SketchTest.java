package dev.mart.engine.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SketchTest {
    @Test
    void distancesGiveTheSketchOfTheirValues() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            long base = random.nextLong() / 2;
            int[] distances = random.ints(random.nextInt(70_000), 0, 1 << random.nextInt(31))
                    .toArray();
            long[] values = Arrays.stream(distances)
                    .mapToLong(distance -> base + distance)
                    .toArray();
            assertThat(Sketch.ranksOf(base, distances))
                    .as("seed %d", seed)
                    .isEqualTo(Sketch.ranksOf(new LongVector(values, null)));
        }
    }
}
