package dev.mart.server.auth;

import dev.mart.common.rpc.NodeCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;

/// A certificate of the cluster's authority as PEM files in a data folder, for the programs that take no other form.
public record TlsFiles(Path keyStore, Path authority) {
    public static TlsFiles in(Path data) {
        Path folder = data.toAbsolutePath().resolve("tls");
        return new TlsFiles(folder.resolve("node.pem"), folder.resolve("authority.pem"));
    }

    public static TlsFiles write(Path data, NodeCertificate certificate) {
        TlsFiles files = in(data);
        try {
            PrivateFile.write(files.keyStore, certificate.keyStorePem());
            PrivateFile.write(files.authority, certificate.authorityPem());
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + files.keyStore + ": " + e.getMessage(), e);
        }
    }

    /// ZooKeeper's settings for TLS with these files, each after `prefix`. As between nodes, host names play no part.
    public Map<String, String> zooKeeperSettings(String prefix) {
        return Map.of(
                prefix + "keyStore.location",
                keyStore.toString(),
                prefix + "trustStore.location",
                authority.toString(),
                prefix + "enabledProtocols",
                "TLSv1.3",
                prefix + "protocol",
                "TLSv1.3",
                prefix + "ciphersuites",
                "TLS_AES_256_GCM_SHA384,TLS_AES_128_GCM_SHA256",
                prefix + "clientAuth",
                "need",
                prefix + "hostnameVerification",
                "false");
    }
}
