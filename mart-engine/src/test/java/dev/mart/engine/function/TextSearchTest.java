package dev.mart.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class TextSearchTest {
    @Test
    void findsWhatStringFindsInAnyPartOfABuffer() {
        Random random = new Random(1);
        for (int trial = 0; trial < 3000; trial++) {
            String text = letters(random, random.nextInt(300));
            String part = letters(random, random.nextInt(7));
            int to = random.nextInt(text.length() + 1);
            int from = random.nextInt(to + 1);

            assertThat(TextSearch.indexOf(text.getBytes(UTF_8), from, to, part.getBytes(UTF_8)))
                    .as("%s in %s from %d to %d", part, text, from, to)
                    .isEqualTo(text.indexOf(part, from, to));
        }
    }

    private static String letters(Random random, int count) {
        return new String(random.ints(count, 'a', 'd').toArray(), 0, count);
    }
}
