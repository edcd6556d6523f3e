package dev.mart.node.query;

import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.node.exchange.Inbox;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Takes one attempt's messages on one node. It is made by whichever comes first, since another worker's rows can
/// overtake the request to run.
final class Mailbox {
    final Cancellation cancellation = new Cancellation();
    /// Whether the request to run has come. Guarded by the lock of [Queries].
    boolean claimed;

    private final MemoryBudget memory;
    private final Map<Integer, Inbox> inboxes = new ConcurrentHashMap<>();
    private volatile @Nullable QueryRun run;

    Mailbox(MemoryBudget memory) {
        this.memory = memory;
    }

    Inbox inbox(int exchange) {
        return inboxes.computeIfAbsent(exchange, _ -> {
            Inbox inbox = new Inbox(memory);
            cancellation.onCancel(_ -> inbox.close());
            return inbox;
        });
    }

    CompletableFuture<Reply.Credit> deliver(Request.Deliver delivery) {
        return inbox(delivery.exchange())
                .accept(delivery.sender(), delivery.sequence(), delivery.batches(), delivery.last());
    }

    void attach(QueryRun run) {
        this.run = run;
    }

    Optional<QueryRun> run() {
        return Optional.ofNullable(run);
    }
}
