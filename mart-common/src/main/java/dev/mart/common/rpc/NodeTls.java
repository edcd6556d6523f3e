package dev.mart.common.rpc;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLException;

/// TLS 1.3 between nodes. Each end must show a certificate of the cluster's authority; its host name plays no part.
final class NodeTls {
    private static final int BINDING_BYTES = 32;

    private final SslContext server;
    private final SslContext client;

    NodeTls(NodeCertificate own) {
        try {
            server = build(
                    SslContextBuilder.forServer(own.key(), own.certificate()).clientAuth(ClientAuth.REQUIRE), own);
            client = build(
                    SslContextBuilder.forClient()
                            .keyManager(own.key(), own.certificate())
                            .endpointIdentificationAlgorithm(null),
                    own);
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SslContext build(SslContextBuilder builder, NodeCertificate own) throws SSLException {
        return builder.sslProvider(SslProvider.JDK)
                .protocols("TLSv1.3")
                .trustManager(own.authority())
                .build();
    }

    void secureServer(Channel channel) {
        channel.pipeline().addFirst(server.newHandler(channel.alloc()));
    }

    void secureClient(Channel channel) {
        channel.pipeline().addFirst(client.newHandler(channel.alloc()));
    }

    /// A value that only the two ends of this TLS session share (RFC 9266); empty if the channel is not encrypted.
    static byte[] binding(Channel channel) {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        try {
            return tls == null
                    ? new byte[0]
                    : ((ExtendedSSLSession) tls.engine().getSession())
                            .exportKeyingMaterialData("EXPORTER-Channel-Binding", new byte[0], BINDING_BYTES);
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
