package dev.mart.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignInThrottleTest {
    private Duration now = Duration.ZERO;
    private final SignInThrottle throttle = new SignInThrottle(new Ticker() {
        @Override
        public long read() {
            return now.toNanos();
        }
    });

    @Test
    void guessesSentAtOnceWaitLongerAndLongerAndAreThenRefused() {
        assertThat(Stream.generate(() -> throttle.turn("ann", "a", false).toMillis())
                        .limit(9))
                .containsExactly(0L, 0L, 0L, 0L, 250L, 750L, 1750L, 3750L, 5750L);
        assertThatThrownBy(() -> throttle.turn("ann", "a", true)).hasMessageContaining("too many failed attempts");
        assertThat(throttle.turn("ann", "b", true)).as("another host").isZero();
        assertThat(throttle.turn("bob", "a", true)).as("another user").isZero();

        now = Duration.ofSeconds(7);
        assertThat(throttle.turn("ann", "a", true))
                .as("the right password waits too")
                .hasMillis(750);
        now = Duration.ofHours(1);
        assertThat(throttle.turn("ann", "a", false).plus(throttle.turn("ann", "a", false)))
                .as("forgotten")
                .isZero();
    }
}
