package dev.mart.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.engine.key.KeyHash;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class DistinctSketchTest {
    @Test
    void isWithinThreeStandardErrorsAndMergesToTheSameAnswer() {
        for (int count : new int[] {0, 1, 100, 2048, 2049, 5000, 20_000, 50_000, 1_000_000}) {
            DistinctSketch whole = new DistinctSketch();
            List<DistinctSketch> shares =
                    Stream.generate(DistinctSketch::new).limit(3).toList();
            for (long hash : KeyHash.of(
                    new Batch(List.of(new LongVector(LongStream.range(0, count).toArray(), null)), count), 1)) {
                whole.add(hash);
                shares.get(Math.floorMod(hash, 3)).add(hash);
                shares.get(Math.floorMod(hash, 2)).add(hash);
            }
            DistinctSketch merged = new DistinctSketch();
            shares.forEach(share -> merged.merge(ByteBuffer.wrap(share.toBytes())));

            assertThat(whole.estimate())
                    .isCloseTo(count, Percentage.withPercentage(count <= 2048 ? 0.1 : 2.4))
                    .isEqualTo(merged.estimate());
        }
    }
}
