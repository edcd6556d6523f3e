package dev.mart.server.session;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Lets a query's rows be fetched a few at a time. The query runs on a thread of its own, one batch ahead.
final class Cursor implements AutoCloseable {
    private final Cancellation cancellation;
    private final Thread thread;
    private @Nullable Batch offered;
    private @Nullable SqlError failure;
    private boolean finished;
    private boolean woken;

    /// The batch that the last fetch stopped in, and its next row. Only the fetching thread uses them.
    private @Nullable Batch current;

    private int nextRow;

    private Cursor(Consumer<Sink> producer, Cancellation cancellation) {
        this.cancellation = cancellation;
        thread = Thread.ofVirtual().name("cursor").unstarted(() -> produce(producer));
    }

    static Cursor start(Consumer<Sink> producer, Cancellation cancellation) {
        Cursor cursor = new Cursor(producer, cancellation);
        cancellation.onCancel(_ -> cursor.wake());
        cursor.thread.start();
        return cursor;
    }

    /// Gives `sink` up to `maxRows` rows, and returns their number. It is less only at the end.
    long fetch(long maxRows, Sink sink) {
        long sent = 0;
        while (sent < maxRows) {
            if (current == null || nextRow == current.size()) {
                current = take();
                nextRow = 0;
                if (current == null) {
                    break;
                }
            }
            int count = (int) Math.min(maxRows - sent, current.size() - nextRow);
            sink.accept(current.slice(nextRow, nextRow + count));
            nextRow += count;
            sent += count;
        }
        return sent;
    }

    @Override
    public void close() {
        if (!isFinished()) {
            cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "the portal was closed"));
        }
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private void produce(Consumer<Sink> producer) {
        try {
            producer.accept(this::offer);
        } catch (RuntimeException | Error e) {
            fail(SqlError.from(e));
        } finally {
            finish();
        }
    }

    private synchronized void fail(SqlError error) {
        failure = error;
    }

    private synchronized boolean offer(Batch batch) {
        awaitUntil(() -> offered == null);
        offered = batch;
        notifyAll();
        return true;
    }

    /// Null after the last batch. The query's failure is thrown only after the rows that came before it.
    private synchronized @Nullable Batch take() {
        awaitUntil(() -> offered != null || finished);
        Batch batch = offered;
        if (batch == null && failure != null) {
            throw failure;
        }
        offered = null;
        notifyAll();
        return batch;
    }

    private synchronized void awaitUntil(BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean() && !woken) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SqlError.of(SqlState.QUERY_CANCELED, "the query was interrupted")
                    .causedBy(e);
        }
        cancellation.check();
    }

    private synchronized void finish() {
        finished = true;
        notifyAll();
    }

    private synchronized boolean isFinished() {
        return finished;
    }

    private synchronized void wake() {
        woken = true;
        notifyAll();
    }
}
