package dev.mart.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/// A benchmark's figures mean nothing unless its comparison can fail.
class AnswerTest {
    private static final String SQL = "SELECT town, total FROM t ORDER BY total DESC";
    private static final Answer EXPECTED = answer("Oslo", 9L, "Lima", 5L, "Rome", 5L);

    private static Answer answer(Object... values) {
        return new Answer(List.of("town", "total"), Lists.partition(Arrays.asList(values), 2), 0);
    }

    @Test
    void tiesMayChangePlacesAndNumbersMayChangeType() {
        assertThat(answer("Oslo", new BigDecimal("9.00"), "Rome", BigInteger.valueOf(5), "Lima", 5.000000000001)
                        .differenceFrom(EXPECTED, SQL))
                .isEmpty();
    }

    @Test
    void anyOtherDifferenceIsFound() {
        assertThat(List.of(
                        answer("Lima", 5L, "Oslo", 9L, "Rome", 5L),
                        answer("Oslo", 9L, "Lima", 5L, "Lima", 5L),
                        answer("Oslo", 9L, "Lima", 5L, null, 5L),
                        answer("Oslo", new BigDecimal("9.000000000001"), "Lima", 5L, "Rome", 5L),
                        answer("Oslo", 9L, "Lima", 5L)))
                .allSatisfy(
                        wrong -> assertThat(wrong.differenceFrom(EXPECTED, SQL)).isPresent());
    }
}
