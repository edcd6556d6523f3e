package dev.mart.server.auth;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The server's side of one SCRAM-SHA-256 exchange (RFC 5802), without channel binding.
public final class ScramExchange {
    public static final String MECHANISM = "SCRAM-SHA-256";

    private static final int NONCE_CHARACTERS = 24;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern CLIENT_FIRST =
            Pattern.compile("(?<header>[ny],,)(?<bare>n=[^,]*,r=(?<nonce>[!-~&&[^,]]+)(,.*)?)");
    private static final Pattern CLIENT_FINAL =
            Pattern.compile("(?<signed>c=(?<header>[^,]*),r=(?<nonce>[^,]*)(,.*)?),p=(?<proof>[A-Za-z0-9+/]{43}=)");

    private final ScramVerifier verifier;
    private final Matcher clientFirst;
    private final String nonce;

    public ScramExchange(ScramVerifier verifier, String clientFirstMessage) {
        this.verifier = verifier;
        clientFirst = match(CLIENT_FIRST, clientFirstMessage);
        nonce = clientFirst.group("nonce") + ScramFunctions.nonce(NONCE_CHARACTERS, RANDOM);
    }

    /// The server's first message.
    public String challenge() {
        return "r=" + nonce + ",s=" + base64(verifier.salt()) + ",i=" + verifier.iterations();
    }

    /// The server's final message, if the client's proves the password.
    public Optional<String> verify(String clientFinalMessage) {
        Matcher clientFinal = match(CLIENT_FINAL, clientFinalMessage);
        String header = base64(clientFirst.group("header").getBytes(UTF_8));
        if (!clientFinal.group("header").equals(header)
                || !clientFinal.group("nonce").equals(nonce)) {
            throw malformed();
        }
        String signed = clientFirst.group("bare") + "," + challenge() + "," + clientFinal.group("signed");
        byte[] proof = Base64.getDecoder().decode(clientFinal.group("proof"));
        if (!ScramFunctions.verifyClientProof(SCRAM_SHA_256, proof, verifier.storedKey(), signed)) {
            return Optional.empty();
        }
        return Optional.of("v=" + base64(ScramFunctions.serverSignature(SCRAM_SHA_256, verifier.serverKey(), signed)));
    }

    private static Matcher match(Pattern pattern, String message) {
        Matcher matcher = pattern.matcher(message);
        if (!matcher.matches()) {
            throw malformed();
        }
        return matcher;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static SqlError malformed() {
        return SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed SCRAM message");
    }
}
