package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.auth.ClientTls;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Answers one connection's requests for encryption.
final class Encryption {
    private final Channel channel;
    private final ClientTls tls;
    private final BooleanSupplier hasUnreadInput;
    private @Nullable SslHandler handler;

    Encryption(Channel channel, ClientTls tls, BooleanSupplier hasUnreadInput) {
        this.channel = channel;
        this.tls = tls;
        this.hasUnreadInput = hasUnreadInput;
    }

    /// Readies the channel for a TLS handshake that follows one more byte in the clear, unless TLS is not on offer.
    boolean start() {
        if (handler != null || tls.offered().isEmpty()) {
            return false;
        }
        SslContext context = tls.offered().get();
        SslHandler added = new SslHandler(context.newEngine(channel.alloc()), true);
        channel.eventLoop()
                .submit(() -> {
                    // It would pass for encrypted, though anyone on the way could have put it there.
                    if (hasUnreadInput.getAsBoolean()) {
                        throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "received unencrypted data after SSL request");
                    }
                    channel.pipeline().addFirst(added);
                })
                .syncUninterruptibly();
        handler = added;
        return true;
    }

    void requireIfDue(InetAddress client) {
        if (handler == null && tls.isRequiredOf(client)) {
            throw SqlError.of(
                            SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                            "this server takes only encrypted connections from your host")
                    .hint("Connect with sslmode=require.");
        }
    }

    /// The certificate that the client was shown, once the handshake is over.
    Optional<X509Certificate> certificate() {
        return Optional.ofNullable(handler)
                .map(used -> used.engine().getSession().getLocalCertificates())
                .map(chain -> (X509Certificate) chain[0]);
    }
}
