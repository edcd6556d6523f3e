package dev.mart.server.auth;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.NodeCertificate;
import dev.mart.common.rpc.TlsOptions;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/// The TLS that a naming node offers its SQL and HTTP clients, and which of them must use it.
///
/// @param offered empty if there is none
public record ClientTls(TlsOptions options, Optional<SslContext> offered) {
    /// `hosts` gives the names by which clients may know this node; it is only asked if a certificate must be made.
    public static ClientTls of(
            TlsOptions options, InetAddress listen, ClusterSecret secret, Path data, Supplier<Collection<String>> hosts)
            throws IOException {
        if (options.certificate().isPresent()) {
            Path chain = options.certificate().get();
            Path key = options.key().orElseThrow();
            try {
                ClientTls tls = offering(options, SslContextBuilder.forServer(chain.toFile(), key.toFile()));
                checkArgument(
                        shakesHands(tls.offered().orElseThrow(), chain),
                        "the key is not that of the first certificate");
                return tls;
            } catch (IllegalArgumentException | SSLException e) {
                throw new IOException(
                        "cannot use " + chain + " and " + key + " as a PEM certificate and its key: "
                                + Throwables.getRootCause(e).getMessage(),
                        e);
            }
        }
        if (!options.mode().covers(listen)) {
            return new ClientTls(options, Optional.empty());
        }
        NodeCertificate own = secret.certificateFor(hosts.get());
        PrivateFile.write(TlsFiles.in(data).authority(), own.authorityPem());
        return offering(options, SslContextBuilder.forServer(own.key(), own.certificate(), own.authority()));
    }

    private static ClientTls offering(TlsOptions options, SslContextBuilder server) throws IOException {
        return new ClientTls(
                options,
                Optional.of(server.sslProvider(SslProvider.JDK)
                        .protocols("TLSv1.3", "TLSv1.2")
                        .build()));
    }

    /// Only a handshake shows that a key of any kind fits its certificate. This one takes place in memory.
    private static boolean shakesHands(SslContext offered, Path chain) throws IOException {
        SslHandler handshake = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(chain.toFile())
                .endpointIdentificationAlgorithm(null)
                .build()
                .newHandler(ByteBufAllocator.DEFAULT);
        EmbeddedChannel client = new EmbeddedChannel(handshake);
        EmbeddedChannel server = new EmbeddedChannel(offered.newHandler(ByteBufAllocator.DEFAULT));
        try {
            while (!client.outboundMessages().isEmpty()) {
                pass(client, server);
                pass(server, client);
            }
            return handshake.handshakeFuture().isSuccess();
        } catch (DecoderException _) {
            return false;
        } finally {
            client.finishAndReleaseAll();
            server.finishAndReleaseAll();
        }
    }

    private static void pass(EmbeddedChannel from, EmbeddedChannel to) {
        while (from.readOutbound() instanceof ByteBuf bytes) {
            to.writeInbound(bytes);
        }
    }

    public boolean isRequiredOf(InetAddress client) {
        return !options.plainClients() && options.mode().covers(client);
    }
}
