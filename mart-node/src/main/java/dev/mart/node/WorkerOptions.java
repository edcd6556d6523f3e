package dev.mart.node;

import dev.mart.common.rpc.ClusterSecret;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/// How to run a worker. Port 0 in `listen` picks a free one.
public record WorkerOptions(Path data, InetSocketAddress listen, ClusterSecret secret, NodeMemory memory) {}
