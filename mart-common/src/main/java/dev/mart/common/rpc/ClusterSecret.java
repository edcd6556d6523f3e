package dev.mart.common.rpc;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/// What the nodes of one cluster share. Only values derived from it ever leave the process.
public final class ClusterSecret {
    private final byte[] key;
    private final Supplier<NodeCertificate> certificate = Suppliers.memoize(() -> certificateFor(List.of()));

    public ClusterSecret(String secret) {
        checkArgument(!secret.isEmpty(), "the cluster secret is empty");
        key = secret.getBytes(UTF_8);
    }

    /// An HMAC-SHA256 of `inputs`, which is of no use for any other `purpose`.
    public byte[] derive(String purpose, byte[]... inputs) {
        Hasher hasher = Hashing.hmacSha256(key).newHasher().putString(purpose, UTF_8);
        for (byte[] input : inputs) {
            hasher.putInt(input.length).putBytes(input);
        }
        return hasher.hash().asBytes();
    }

    /// What this process shows other nodes and ZooKeeper. The first call takes a few tenths of a second.
    public NodeCertificate certificate() {
        return certificate.get();
    }

    /// A new certificate that names `hosts`, for clients that check.
    public NodeCertificate certificateFor(Collection<String> hosts) {
        return ClusterAuthority.issue(this, hosts);
    }
}
