package dev.mart.cli.command;

import dev.mart.common.rpc.TlsOptions;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags for the TLS between a naming node and its clients.
final class ClientTlsFlags {
    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            order = 111,
            description = "The PEM certificate chain to show clients. Default: one from the cluster's own authority.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", order = 112, description = "The PEM private key of --tls-cert.")
    @Nullable
    Path key;

    @Option(names = "--plain-clients", order = 113, description = "Let clients on other hosts connect without TLS.")
    boolean plainClients;

    TlsOptions options(TlsOptions.Mode mode) {
        return new TlsOptions(mode, Optional.ofNullable(certificate), Optional.ofNullable(key), plainClients);
    }
}
