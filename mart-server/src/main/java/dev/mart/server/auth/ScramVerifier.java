package dev.mart.server.auth;

import static com.google.common.base.Preconditions.checkArgument;
import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.StringPreparation;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What is stored in place of a password: enough to check a proof of it, but not to make one. The stored form is
/// PostgreSQL's, `SCRAM-SHA-256$iterations:salt$storedKey:serverKey`, with the last three in Base64.
public record ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    private static final int ITERATIONS = 4096;
    private static final int MAX_ITERATIONS = 100_000;
    private static final int SALT_BYTES = 16;
    private static final int KEY_BYTES = 32;
    private static final Pattern STORED = Pattern.compile("SCRAM-SHA-256\\$(\\d+):([^$]+)\\$([^:]+):(.+)");
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final byte[] DECOY_KEY = ScramFunctions.salt(KEY_BYTES, RANDOM);

    public static ScramVerifier of(String password) {
        return of(password, ScramFunctions.salt(SALT_BYTES, RANDOM), ITERATIONS);
    }

    /// For the text after PASSWORD, which may already be a verifier, as psql's `\password` sends.
    public static ScramVerifier ofWritten(String text) {
        if (text.matches("md5[0-9a-f]{32}")) {
            throw SqlError.unsupported("an MD5 password");
        }
        if (!STORED.matcher(text).matches()) {
            return of(text);
        }
        try {
            ScramVerifier given = decode(text);
            checkArgument(given.iterations >= 1 && given.iterations <= MAX_ITERATIONS);
            checkArgument(given.salt.length <= 4 * SALT_BYTES
                    && given.storedKey.length == KEY_BYTES
                    && given.serverKey.length == KEY_BYTES);
            return given;
        } catch (IllegalArgumentException _) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "the SCRAM verifier is malformed, or has over %d iterations",
                    MAX_ITERATIONS);
        }
    }

    private static ScramVerifier of(String password, byte[] salt, int iterations) {
        byte[] salted = ScramFunctions.saltedPassword(
                SCRAM_SHA_256, StringPreparation.POSTGRESQL_PREPARATION, password.toCharArray(), salt, iterations);
        byte[] storedKey = ScramFunctions.storedKey(SCRAM_SHA_256, ScramFunctions.clientKey(SCRAM_SHA_256, salted));
        return new ScramVerifier(iterations, salt, storedKey, ScramFunctions.serverKey(SCRAM_SHA_256, salted));
    }

    /// Stands in for a user who does not exist. No password matches it, and like a real one it shows the same salt at
    /// each attempt.
    public static ScramVerifier decoy(String user) {
        byte[] salt = Arrays.copyOf(ScramFunctions.hmac(SCRAM_SHA_256, DECOY_KEY, user.getBytes(UTF_8)), SALT_BYTES);
        byte[] key = ScramFunctions.salt(KEY_BYTES, RANDOM);
        return new ScramVerifier(ITERATIONS, salt, key, key);
    }

    public static ScramVerifier decode(String stored) {
        Matcher parts = STORED.matcher(stored);
        checkArgument(parts.matches(), "not a SCRAM-SHA-256 verifier");
        Base64.Decoder base64 = Base64.getDecoder();
        return new ScramVerifier(
                Integer.parseInt(parts.group(1)),
                base64.decode(parts.group(2)),
                base64.decode(parts.group(3)),
                base64.decode(parts.group(4)));
    }

    /// Checks a password that was sent as it is.
    public boolean matches(String password) {
        return !password.isEmpty()
                && MessageDigest.isEqual(
                        storedKey, of(password, salt, iterations).storedKey());
    }

    public String encode() {
        Base64.Encoder base64 = Base64.getEncoder();
        return "SCRAM-SHA-256$" + iterations + ":" + base64.encodeToString(salt) + "$"
                + base64.encodeToString(storedKey) + ":" + base64.encodeToString(serverKey);
    }
}
