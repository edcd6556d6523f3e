package dev.mart.node.exchange;

import dev.mart.common.message.Reply;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/// The sending end of the stream from one task to another. It gathers batches, held as `T`, into deliveries, and
/// has only a few of those on their way at a time. Any lane may add to it.
final class RowStream<T> {
    private static final int MAX_CREDITS = 4;
    private static final long DELIVERY_BYTES = 256 << 10;
    /// Bounds a delivery of tiny batches.
    private static final int DELIVERY_BATCHES = 256;

    interface Route<T> {
        /// See [Request.Deliver].
        CompletableFuture<Reply.Credit> deliver(int sequence, List<T> batches, long bytes, boolean last);
    }

    private final Route<T> route;
    private final Cancellation cancellation;
    /// One until the receiver begins to read, so that an exchange which must wait its turn holds little memory.
    private final Semaphore credits = new Semaphore(1);
    private volatile boolean wanted = true;
    private List<T> pending = new ArrayList<>();
    private long pendingBytes;
    private int deliveries;

    RowStream(Route<T> route, Cancellation cancellation) {
        this.route = route;
        this.cancellation = cancellation;
        // Only the lane that holds this stream's lock can be waiting.
        cancellation.onCancel(_ -> credits.release());
    }

    boolean isWanted() {
        return wanted;
    }

    /// Waits if the receiver is behind.
    synchronized void add(T batch, long bytes) {
        pending.add(batch);
        pendingBytes += bytes;
        if (pendingBytes >= DELIVERY_BYTES || pending.size() >= DELIVERY_BATCHES) {
            cancellation.check();
            credits.acquireUninterruptibly();
            cancellation.check();
            int earned = deliveries == 0 ? MAX_CREDITS : 1;
            var _ = deliver(false).whenComplete((_, _) -> credits.release(earned));
        }
    }

    /// Sends what is left. The result completes when the receiver has it, or the query has been cancelled.
    synchronized CompletableFuture<?> end() {
        return deliver(true);
    }

    private CompletableFuture<?> deliver(boolean last) {
        List<T> batches = pending;
        long bytes = pendingBytes;
        pending = new ArrayList<>();
        pendingBytes = 0;
        if (!wanted) {
            return CompletableFuture.completedFuture(null);
        }
        return route.deliver(deliveries++, batches, bytes, last).whenComplete((credit, failure) -> {
            if (failure != null) {
                cancellation.cancel(Calls.errorOf(failure));
            } else if (!credit.wanted()) {
                wanted = false;
            }
        });
    }
}
