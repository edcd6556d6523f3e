package dev.mart.engine.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CodePackingTest {
    @Test
    void codesOfEveryWidthGetTheBytesThatBitPackingGives() {
        for (int seed = 0; seed < 512; seed++) {
            Random random = new Random(seed);
            int rows = 2 + random.nextInt(seed < 256 ? 100 : 3000);
            CodePacking packing = new CodePacking(rows);
            // The second list must show nothing of the first.
            for (int width : new int[] {Integer.SIZE - 1, seed % Integer.SIZE}) {
                int maxCode = (int) ((1L << width) - 1);
                int runLength = 1 + random.nextInt(2) * random.nextInt(9);
                int[] codes = new int[rows];
                codes[1] = maxCode;
                for (int row = 2; row < rows; row++) {
                    codes[row] = random.nextInt(runLength) > 0 ? codes[row - 1] : random.nextInt() & maxCode;
                }
                ByteArrayOutputStream out = new ByteArrayOutputStream();
                packing.write(codes, maxCode, out);
                assertThat(out.toByteArray())
                        .as("seed %d", seed)
                        .isEqualTo(BitPacking.pack(
                                Arrays.stream(codes).asLongStream().toArray()));
            }
        }
    }
}
