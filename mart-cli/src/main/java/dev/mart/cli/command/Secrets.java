package dev.mart.cli.command;

import com.google.common.base.Strings;
import dev.mart.common.rpc.ClusterSecret;
import java.util.Optional;

/// The secrets that servers take. They have no flags, since any user can read a process's arguments.
final class Secrets {
    private Secrets() {}

    static Optional<ClusterSecret> clusterSecret() {
        return variable("MART_CLUSTER_SECRET").map(ClusterSecret::new);
    }

    static Optional<String> adminPassword() {
        return variable("MART_ADMIN_PASSWORD");
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(Strings.emptyToNull(System.getenv(name)));
    }
}
