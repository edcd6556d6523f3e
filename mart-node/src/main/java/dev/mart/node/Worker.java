package dev.mart.node;

import dev.mart.common.error.SqlError;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.RpcClient;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// Stores segments and runs stages.
@SuppressWarnings("DoNotCallSuggester")
public final class Worker implements AutoCloseable {
    public static Worker start(WorkerOptions options) {
        throw SqlError.unsupported("a worker");
    }

    public UUID id() {
        throw SqlError.unsupported("a worker");
    }

    public int port() {
        throw SqlError.unsupported("a worker");
    }
    /// The client that this node calls others with.
    public RpcClient client() {
        throw SqlError.unsupported("a worker");
    }
    /// Answers a request from this process, without the network.
    public <R extends Reply> CompletableFuture<R> call(Request<R> request) {
        throw SqlError.unsupported("a worker");
    }

    public NodeStatus status() {
        throw SqlError.unsupported("a worker");
    }

    @Override
    public void close() {}
}
