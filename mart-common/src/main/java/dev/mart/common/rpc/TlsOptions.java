package dev.mart.common.rpc;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Optional;

/// When a process encrypts its connections, and what a naming node shows its clients.
///
/// @param certificate a PEM chain for clients, in place of one that the cluster's own authority issues
/// @param key the PEM private key of `certificate`
/// @param plainClients whether clients may do without TLS where nodes may not
public record TlsOptions(Mode mode, Optional<Path> certificate, Optional<Path> key, boolean plainClients) {
    public static final TlsOptions DEFAULT = of(Mode.AUTO);

    public enum Mode {
        /// Encrypts all but the connections over loopback.
        AUTO,
        ALWAYS,
        OFF;

        /// Whether traffic with this address is encrypted. Both ends of a connection come to the same answer.
        public boolean covers(InetAddress address) {
            return this == ALWAYS || (this == AUTO && !address.isLoopbackAddress());
        }

        /// As for an address, but with no look-up: any name but `localhost` counts as another machine's.
        public boolean covers(String host) {
            return InetAddresses.isInetAddress(host)
                    ? covers(InetAddresses.forString(host))
                    : this == ALWAYS || (this == AUTO && !host.equals("localhost"));
        }
    }

    public TlsOptions {
        checkArgument(certificate.isPresent() == key.isPresent(), "--tls-cert and --tls-key must be given together");
        checkArgument(certificate.isEmpty() || mode != Mode.OFF, "--tls-cert has no use with --tls off");
    }

    public static TlsOptions of(Mode mode) {
        return new TlsOptions(mode, Optional.empty(), Optional.empty(), false);
    }
}
