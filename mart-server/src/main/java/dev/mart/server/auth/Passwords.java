package dev.mart.server.auth;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Decides who may sign in, for SQL and HTTP alike, without giving away whether a user exists.
public final class Passwords {
    private static final Logger LOG = LoggerFactory.getLogger(Passwords.class);

    private final Function<String, Optional<String>> stored;
    private final Supplier<Access> access;
    private final SignInThrottle throttle = new SignInThrottle(Ticker.systemTicker());

    /// `stored` gives a user's encoded [ScramVerifier].
    public Passwords(Function<String, Optional<String>> stored, Supplier<Access> access) {
        this.stored = stored;
        this.access = access;
    }

    public ScramVerifier verifier(String user) {
        return stored.apply(user).map(ScramVerifier::decode).orElseGet(() -> ScramVerifier.decoy(user));
    }

    /// Ends an attempt from the host `client`, in which the password was or was not `proved`. After failures it first
    /// waits, whatever the answer will be.
    public void conclude(String user, String client, boolean proved) {
        Uninterruptibles.sleepUninterruptibly(throttle.turn(user, client, proved));
        if (!proved) {
            // A name that is no user's may be a password typed in the wrong place.
            LOG.warn(
                    "Password authentication failed for {} from {}",
                    access.get().role(user).map(Role::name).orElse("an unknown user"),
                    client);
            throw SqlError.of(SqlState.INVALID_PASSWORD, "password authentication failed for user \"%s\"", user);
        }
        var _ = rightsOf(user);
    }

    /// What a user who has proved who they are may do now. It fails if they may no longer sign in.
    public Rights rightsOf(String user) {
        Access now = access.get();
        if (now.role(user).filter(role -> role.has(Role.Attribute.LOGIN)).isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "role \"%s\" is not permitted to log in", user);
        }
        return now.rightsOf(user);
    }
}
