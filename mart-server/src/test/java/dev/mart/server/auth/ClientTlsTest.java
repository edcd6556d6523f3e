package dev.mart.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.TlsOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientTlsTest {
    private final ClusterSecret secret = new ClusterSecret("secret");

    @TempDir
    Path folder;

    @Test
    void aKeyMustBeThatOfItsCertificate() throws IOException {
        Path one = newKeyAndChain("one.pem");
        Path other = newKeyAndChain("other.pem");
        assertThat(offer(one, one).offered()).isPresent();
        assertThatThrownBy(() -> offer(one, other))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("one.pem", "other.pem", "the key is not that of the first certificate");
    }

    private Path newKeyAndChain(String name) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                secret.certificateFor(List.of("mart.test")).keyStorePem());
    }

    private ClientTls offer(Path chain, Path key) throws IOException {
        TlsOptions options = new TlsOptions(TlsOptions.Mode.AUTO, Optional.of(chain), Optional.of(key), false);
        return ClientTls.of(options, InetAddress.getLoopbackAddress(), secret, folder, List::of);
    }
}
