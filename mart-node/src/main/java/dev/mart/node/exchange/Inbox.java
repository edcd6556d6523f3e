package dev.mart.node.exchange;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Reply;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.vector.Batch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The batches that have reached one task over one exchange, from all senders. It may fill before the task exists.
///
/// It needs no limit of its own: a sender gets its credit back only when a parcel is taken. Netty's threads call
/// it, so nothing waits while holding its lock.
public final class Inbox {
    private static final Reply.Credit WANTED = new Reply.Credit(true);
    private static final Reply.Credit UNWANTED = new Reply.Credit(false);

    /// One delivery. `batches` may decode as it is read.
    record Parcel(List<Batch> batches, long bytes, boolean last, CompletableFuture<Reply.Credit> credit) {
        List<Batch> open() {
            credit.complete(WANTED);
            return batches;
        }
    }

    private final MemoryBudget memory;
    private final Deque<Parcel> parcels = new ArrayDeque<>();
    private final Multiset<Integer> deliveriesBySender = HashMultiset.create();
    private final CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
    private int endedSenders;
    private boolean reading;
    private boolean closed;

    /// `memory` is charged for the parcels that wait here.
    public Inbox(MemoryBudget memory) {
        this.memory = memory;
    }

    /// Takes a delivery from another node, to be decoded by whoever reads it.
    public CompletableFuture<Reply.Credit> accept(int sender, int sequence, List<byte[]> encoded, boolean last) {
        long bytes = encoded.stream().mapToLong(batch -> batch.length).sum();
        return accept(sender, sequence, Lists.transform(encoded, BatchCodec::decode), bytes, last);
    }

    /// See [Request.Deliver]. Fails with 08006 if an earlier delivery of the stream was lost.
    synchronized CompletableFuture<Reply.Credit> accept(
            int sender, int sequence, List<Batch> batches, long bytes, boolean last) {
        if (closed) {
            return CompletableFuture.completedFuture(UNWANTED);
        }
        if (sequence != deliveriesBySender.count(sender)) {
            return CompletableFuture.failedFuture(
                    SqlError.of(SqlState.CONNECTION_FAILURE, "rows were lost between two nodes"));
        }
        try {
            memory.reserve(bytes);
        } catch (SqlError e) {
            return CompletableFuture.failedFuture(e);
        }
        deliveriesBySender.add(sender);
        CompletableFuture<Reply.Credit> credit =
                last ? CompletableFuture.completedFuture(WANTED) : new CompletableFuture<>();
        if (!last || !batches.isEmpty()) {
            parcels.add(new Parcel(batches, bytes, last, credit));
        }
        endedSenders += last ? 1 : 0;
        notifyAll();
        return credit;
    }

    /// See [Request.Unblock].
    public void unblock() {
        unblocked.complete(true);
    }

    /// Tells the senders that no more rows are wanted, and wakes the readers.
    public void close() {
        List<Parcel> dropped;
        synchronized (this) {
            closed = true;
            dropped = List.copyOf(parcels);
            parcels.clear();
            dropped.forEach(parcel -> memory.release(parcel.bytes()));
            notifyAll();
        }
        dropped.forEach(parcel -> parcel.credit().complete(UNWANTED));
    }

    void onUnblock(Runnable action) {
        var _ = unblocked.thenRun(action);
    }

    /// Makes [#takeOverflow] give nothing more.
    synchronized void beginReading() {
        checkState(!reading, "an exchange can be read only once");
        reading = true;
        notifyAll();
    }

    /// Waits until [#poll] has a parcel to give or never will again. Returns false if `patience` ran out first.
    synchronized boolean await(int senders, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (parcels.isEmpty() && !isExhausted(senders)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    synchronized @Nullable Parcel poll() {
        Parcel parcel = parcels.poll();
        if (parcel != null) {
            memory.release(parcel.bytes());
        }
        return parcel;
    }

    synchronized boolean isExhausted(int senders) {
        return closed || (parcels.isEmpty() && endedSenders == senders);
    }

    /// Whether some sender has needed more than one delivery.
    synchronized boolean isBusy() {
        return parcels.stream().anyMatch(parcel -> !parcel.last());
    }

    /// Waits for a parcel whose sender needs its credit. Gives null once the task has begun to read, or never
    /// will.
    synchronized @Nullable Parcel takeOverflow() throws InterruptedException {
        while (!reading && !closed) {
            for (Iterator<Parcel> waiting = parcels.iterator(); waiting.hasNext(); ) {
                Parcel parcel = waiting.next();
                if (!parcel.last()) {
                    waiting.remove();
                    memory.release(parcel.bytes());
                    return parcel;
                }
            }
            wait();
        }
        return null;
    }
}
