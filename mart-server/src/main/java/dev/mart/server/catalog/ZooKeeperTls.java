package dev.mart.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.mart.common.rpc.NodeCertificate;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/// The TLS of this process's ZooKeeper clients. As between nodes, the server must show a certificate of the cluster's
/// authority, and its host name plays no part.
///
/// Given key files instead, ZooKeeper would leave Netty's own check of the host name on. It takes a ready context only
/// from a class that it makes by name, so the certificate waits in a static field: a process has one.
public final class ZooKeeperTls implements Supplier<SSLContext> {
    private static volatile @Nullable NodeCertificate certificate;

    static void configure(ZKClientConfig config, NodeCertificate own) {
        certificate = own;
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
        config.setProperty("zookeeper.ssl.context.supplier.class", ZooKeeperTls.class.getName());
        config.setProperty("zookeeper.ssl.enabledProtocols", "TLSv1.3");
        config.setProperty("zookeeper.ssl.hostnameVerification", "false");
    }

    @Override
    public SSLContext get() {
        NodeCertificate own = requireNonNull(certificate);
        try {
            return ((JdkSslContext) SslContextBuilder.forClient()
                            .sslProvider(SslProvider.JDK)
                            .keyManager(own.key(), own.certificate())
                            .trustManager(own.authority())
                            .build())
                    .context();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
