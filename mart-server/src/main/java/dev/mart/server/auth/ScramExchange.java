package dev.mart.server.auth;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.util.TlsServerEndpoint;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The server's side of one SCRAM-SHA-256 exchange (RFC 5802). Over TLS the client can bind its proof to the
/// certificate that it saw, which shuts out a go-between even if the client cannot check that certificate.
public final class ScramExchange {
    private static final String UNBOUND = "SCRAM-SHA-256";
    private static final String BOUND = "SCRAM-SHA-256-PLUS";

    private static final int NONCE_CHARACTERS = 24;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern CLIENT_FIRST = Pattern.compile(
            "(?<header>(?<flag>[ny]|p=tls-server-end-point),,)(?<bare>n=[^,]*,r=(?<nonce>[!-~&&[^,]]+)(,.*)?)");
    private static final Pattern CLIENT_FINAL =
            Pattern.compile("(?<signed>c=(?<header>[^,]*),r=(?<nonce>[^,]*)(,.*)?),p=(?<proof>[A-Za-z0-9+/]{43}=)");

    private final ScramVerifier verifier;
    private final Matcher clientFirst;
    private final String nonce;
    private final byte[] boundData;

    /// What a proof is bound to (RFC 5929); nothing if the certificate's kind of signature leaves that undefined.
    public static Optional<byte[]> bindingOf(X509Certificate certificate) {
        try {
            return Optional.of(TlsServerEndpoint.getChannelBindingHash(certificate));
        } catch (GeneralSecurityException _) {
            return Optional.empty();
        }
    }

    public static List<String> mechanisms(Optional<byte[]> binding) {
        return binding.isPresent() ? List.of(BOUND, UNBOUND) : List.of(UNBOUND);
    }

    /// `mechanism` is the one of [#mechanisms] that the client chose.
    public ScramExchange(
            ScramVerifier verifier, String mechanism, Optional<byte[]> binding, String clientFirstMessage) {
        this.verifier = verifier;
        clientFirst = match(CLIENT_FIRST, clientFirstMessage);
        String flag = clientFirst.group("flag");
        // With `y`, the client says that it would have bound its proof had it been offered that.
        if (mechanism.equals(BOUND) != flag.startsWith("p") || (flag.equals("y") && binding.isPresent())) {
            throw SqlError.of(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "SCRAM channel binding negotiation error");
        }
        boundData = mechanism.equals(BOUND) ? binding.orElseThrow() : new byte[0];
        nonce = clientFirst.group("nonce") + ScramFunctions.nonce(NONCE_CHARACTERS, RANDOM);
    }

    /// The server's first message.
    public String challenge() {
        return "r=" + nonce + ",s=" + base64(verifier.salt()) + ",i=" + verifier.iterations();
    }

    /// The server's final message, if the client's proves the password.
    public Optional<String> verify(String clientFinalMessage) {
        Matcher clientFinal = match(CLIENT_FINAL, clientFinalMessage);
        String header = base64(Bytes.concat(clientFirst.group("header").getBytes(UTF_8), boundData));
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
