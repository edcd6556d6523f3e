package dev.mart.server.auth;

import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.NodeCertificate;
import dev.mart.common.rpc.TlsOptions;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;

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
                return offering(options, SslContextBuilder.forServer(chain.toFile(), key.toFile()));
            } catch (IllegalArgumentException e) {
                throw new IOException(
                        "cannot use " + chain + " and " + key + " as a PEM certificate and its key: " + e.getMessage(),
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

    public boolean isRequiredOf(InetAddress client) {
        return !options.plainClients() && options.mode().covers(client);
    }
}
