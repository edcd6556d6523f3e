package dev.mart.node.exchange;

import dev.mart.common.plan.Exchange;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.spill.SpillFile;
import dev.mart.engine.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The receiving end of an exchange in one task.
///
/// Credits alone could deadlock: if one task reads exchange X first and another reads Y first, the senders of each
/// wait for the task that is not reading it. So a reader that is kept waiting tells its fellow tasks, and one that
/// has not begun to read takes the rows anyway, to disk. Tasks that keep in step never do that.
public final class ExchangeReader implements Source, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMillis(250);

    private final Inbox inbox;
    private final int senders;
    private final boolean gather;
    private final Workspace workspace;
    private final Runnable unblockFellows;
    private final AtomicBoolean askedFellows = new AtomicBoolean();
    private final LongAdder spilledBytes = new LongAdder();
    /// Held by whoever uses `overflow`.
    private final Lock overflowing = new ReentrantLock();
    private @Nullable SpillFile overflow;

    /// `unblockFellows` sends [Request.Unblock] to the stage's other tasks.
    public ExchangeReader(Exchange exchange, Inbox inbox, int senders, Workspace workspace, Runnable unblockFellows) {
        this.inbox = inbox;
        this.senders = senders;
        this.gather = exchange.kind() == Exchange.Kind.GATHER;
        this.workspace = workspace;
        this.unblockFellows = unblockFellows;
        inbox.onUnblock(() -> Thread.startVirtualThread(this::spillUntilRead));
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        inbox.beginReading();
        try {
            Iterator<Batch> spilled = spilledBatches();
            awaitParcel();
            // Most gathers are a few partial aggregates, which are not worth a second thread.
            int lanes = gather && !inbox.isBusy() ? 1 : workspace.lanes();
            Lanes.run(lanes, workspace.cancellation(), _ -> {
                Sink sink = sinks.get();
                if (!pushAll(spilled, sink)) {
                    inbox.close();
                }
                // A cancelled inbox looks as if it had ended.
                workspace.checkpoint();
                sink.finish();
            });
        } finally {
            close();
        }
    }

    public long spilledBytes() {
        return spilledBytes.sum();
    }

    private boolean pushAll(Iterator<Batch> spilled, Sink sink) {
        for (List<Batch> batches = next(spilled); batches != null; batches = next(spilled)) {
            for (Batch batch : batches) {
                if (!Sources.push(batch, workspace, sink)) {
                    return false;
                }
            }
        }
        return true;
    }

    private @Nullable List<Batch> next(Iterator<Batch> spilled) {
        synchronized (spilled) {
            if (spilled.hasNext()) {
                return List.of(spilled.next());
            }
        }
        while (!inbox.isExhausted(senders)) {
            Inbox.Parcel parcel = inbox.poll();
            if (parcel != null) {
                return parcel.open();
            }
            awaitParcel();
        }
        return null;
    }

    private void awaitParcel() {
        try {
            while (!inbox.await(senders, PATIENCE)) {
                if (!askedFellows.getAndSet(true)) {
                    unblockFellows.run();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Calls.errorOf(e);
        }
    }

    private void spillUntilRead() {
        overflowing.lock();
        try {
            for (Inbox.Parcel parcel = inbox.takeOverflow(); parcel != null; parcel = inbox.takeOverflow()) {
                if (overflow == null) {
                    overflow = new SpillFile(workspace.spillFolder(), spilledBytes::add);
                }
                parcel.open().forEach(overflow::append);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            workspace.cancellation().cancel(Calls.errorOf(e));
        } finally {
            overflowing.unlock();
        }
    }

    private Iterator<Batch> spilledBatches() {
        overflowing.lock();
        try {
            return overflow == null ? new ArrayList<Batch>().iterator() : overflow.iterator();
        } finally {
            overflowing.unlock();
        }
    }

    @Override
    public void close() {
        inbox.close();
        overflowing.lock();
        try {
            if (overflow != null) {
                overflow.close();
            }
        } finally {
            overflowing.unlock();
        }
    }
}
