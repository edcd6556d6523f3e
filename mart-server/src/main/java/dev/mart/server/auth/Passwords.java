package dev.mart.server.auth;

import java.util.Optional;
import java.util.function.Function;

/// Looks up what is stored for a user's password, without giving away whether the user exists.
public final class Passwords {
    private final Function<String, Optional<String>> stored;

    /// `stored` gives a user's encoded [ScramVerifier].
    public Passwords(Function<String, Optional<String>> stored) {
        this.stored = stored;
    }

    public ScramVerifier verifier(String user) {
        return stored.apply(user).map(ScramVerifier::decode).orElseGet(() -> ScramVerifier.decoy(user));
    }
}
