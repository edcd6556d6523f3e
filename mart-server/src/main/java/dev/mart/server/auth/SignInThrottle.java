package dev.mart.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.Duration;

/// Slows the guessing of passwords. Attempts for one user from one host take turns, and each failure puts the next
/// turn off. So guessing in parallel is no quicker, and nobody can lock a user out from another host.
final class SignInThrottle {
    private static final int FREE_FAILURES = 3;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final int MAX_DOUBLINGS = 3;
    private static final Duration MAX_WAIT = Duration.ofSeconds(6);
    private static final Duration MEMORY = Duration.ofMinutes(10);
    private static final int MAX_REMEMBERED = 50_000;

    /// The name is hashed because a stranger chooses its length.
    private record Source(HashCode user, String client) {}

    private record Failures(long count, long nextTurnNanos) {}

    private final Ticker clock;
    private final Cache<Source, Failures> failures;

    SignInThrottle(Ticker clock) {
        this.clock = clock;
        failures = Caffeine.newBuilder()
                .ticker(clock::read)
                .expireAfterWrite(MEMORY)
                .maximumSize(MAX_REMEMBERED)
                .executor(Runnable::run)
                .build();
    }

    /// How long the attempt must wait for its answer. It gets none if too many wait before it.
    synchronized Duration turn(String user, String client, boolean proved) {
        Source source = new Source(Hashing.sha256().hashString(user, UTF_8), client);
        long now = clock.read();
        Failures before = requireNonNullElse(failures.getIfPresent(source), new Failures(0, now));
        Duration wait = Duration.ofNanos(Math.max(0, before.nextTurnNanos() - now));
        if (wait.compareTo(MAX_WAIT) > 0) {
            throw SqlError.of(SqlState.CONNECTION_REJECTED, "too many failed attempts to sign in as \"%s\"", user)
                    .hint("Wait a few seconds.");
        }
        if (!proved) {
            long excess = before.count() - FREE_FAILURES;
            Duration pause =
                    excess < 0 ? Duration.ZERO : FIRST_PAUSE.multipliedBy(1L << Math.min(excess, MAX_DOUBLINGS));
            failures.put(
                    source,
                    new Failures(before.count() + 1, now + wait.plus(pause).toNanos()));
        }
        return wait;
    }
}
