package dev.mart.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// How both ends of one connection prove the cluster secret without sending it. The server sends a challenge, the
/// client a proof over both sides' nonces, and only then the server its id and its own proof. Both proofs cover the
/// TLS session, if there is one, so neither is of use on another connection.
final class Handshake {
    private static final byte[] PROTOCOL = "mart-rpc-1".getBytes(UTF_8);
    private static final int NONCE_BYTES = 24;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final ClusterSecret secret;
    private final Supplier<byte[]> binding;
    private final byte[] ownNonce = new byte[NONCE_BYTES];
    private byte @Nullable [] serverNonce;

    Handshake(ClusterSecret secret, Supplier<byte[]> binding) {
        this.binding = binding;
        this.secret = secret;
        RANDOM.nextBytes(ownNonce);
    }

    /// The server's first step.
    Frame challenge() {
        return Frame.of(Frame.Kind.CHALLENGE, PROTOCOL, ownNonce);
    }

    /// The client's first step.
    Frame prove(Frame challenge) {
        List<byte[]> pieces = piecesOf(challenge, Frame.Kind.CHALLENGE);
        if (!Arrays.equals(pieces.get(0), PROTOCOL)) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "it runs another version of Mart");
        }
        serverNonce = pieces.get(1);
        return Frame.of(Frame.Kind.PROOF, ownNonce, secret.derive("rpc client", binding.get(), serverNonce, ownNonce));
    }

    /// The server's second step, which fails unless the client has the secret.
    Frame welcome(Frame proof, UUID server) {
        List<byte[]> pieces = piecesOf(proof, Frame.Kind.PROOF);
        verify(pieces.get(1), secret.derive("rpc client", binding.get(), ownNonce, pieces.get(0)));
        byte[] id = server.toString().getBytes(UTF_8);
        return Frame.of(
                Frame.Kind.WELCOME, id, secret.derive("rpc server", binding.get(), ownNonce, pieces.get(0), id));
    }

    /// Whether the client has taken its first step.
    boolean hasProved() {
        return serverNonce != null;
    }

    /// The client's second step, which gives the server's id, or fails unless the server has the secret.
    UUID accept(Frame welcome) {
        if (welcome.kind() == Frame.Kind.REFUSAL) {
            throw wrongSecret();
        }
        List<byte[]> pieces = piecesOf(welcome, Frame.Kind.WELCOME);
        verify(
                pieces.get(1),
                secret.derive("rpc server", binding.get(), requireNonNull(serverNonce), ownNonce, pieces.get(0)));
        return UUID.fromString(new String(pieces.get(0), UTF_8));
    }

    private static List<byte[]> piecesOf(Frame frame, Frame.Kind expected) {
        if (frame.kind() != expected || frame.pieces().size() != 2) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "it does not speak Mart's node protocol");
        }
        return frame.pieces();
    }

    private static void verify(byte[] proof, byte[] expected) {
        if (!MessageDigest.isEqual(proof, expected)) {
            throw wrongSecret();
        }
    }

    static SqlError wrongSecret() {
        return SqlError.of(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "it has a different cluster secret")
                .hint("Give every node the same MART_CLUSTER_SECRET.");
    }
}
