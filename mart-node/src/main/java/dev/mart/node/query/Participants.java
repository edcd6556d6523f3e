package dev.mart.node.query;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.RpcClient;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/// The nodes of one attempt, as one of them sees it. They are numbered as in [Request.RunQuery#nodes].
final class Participants {
    final int self;
    private final Request.RunQuery request;
    private final RpcClient client;
    private final List<Integer> workers;

    Participants(Request.RunQuery request, UUID self, RpcClient client) {
        this.request = request;
        this.client = client;
        this.self = Iterables.indexOf(request.nodes(), node -> node.id().equals(self));
        checkArgument(this.self >= 0, "node %s is not part of the query", self);
        workers = request.readers();
    }

    /// The nodes that have a task of a stage.
    List<Integer> of(boolean distributed) {
        return distributed ? workers : List.of(Request.RunQuery.NAMING_NODE);
    }

    int[] ownFragments() {
        return IntStream.range(0, request.fragmentNodes().size())
                .filter(fragment -> request.fragmentNodes().get(fragment) == self)
                .toArray();
    }

    /// For each fragment, the node that its rows go to in a repartition.
    List<Integer> destinations() {
        List<Integer> readers = request.fragmentNodes();
        return IntStream.range(0, readers.size())
                .mapToObj(fragment -> readers.get(fragment) == Request.RunQuery.UNREAD
                        ? workers.get(fragment % workers.size())
                        : readers.get(fragment))
                .toList();
    }

    /// The answer may take as long as the query does.
    <R extends Reply> CompletableFuture<R> call(int node, Request<R> message) {
        return client.callWithoutTimeout(request.nodes().get(node), message);
    }
}
