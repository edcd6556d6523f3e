package dev.mart.node.exchange;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Reply;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Two tasks that exchange rows, with the network between them reduced to a method call.
@Timeout(60)
class CreditsTest {
    private static final int BATCHES = 400;
    private static final Batch BATCH =
            new Batch(List.of(new LongVector(new Random(1).longs(2000).toArray(), null)), 2000);
    private static final long ROWS = (long) BATCHES * BATCH.size();
    private static final Exchange BROADCAST = new Exchange(
            Exchange.Kind.BROADCAST, new Values(List.of(new Column("n", SqlType.BIGINT)), List.of()), List.of());

    private final Cancellation cancellation = new Cancellation();
    private final Workspace workspace;

    @AutoClose
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    CreditsTest(@TempDir Path spill) {
        workspace = new Workspace(new MemoryBudget(8 << 20), 2, 2048, spill, cancellation);
    }

    @AfterEach
    void stopSenders() {
        cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "the test is over"));
    }

    @Test
    void tasksThatReadTwoExchangesInOppositeOrdersBothFinish() throws Exception {
        Flow x = new Flow();
        Flow y = new Flow();

        Future<Long> first = threads.submit(() -> x.read(0) + y.read(0));
        Future<Long> second = threads.submit(() -> y.read(1) + x.read(1));

        assertThat(List.of(first.get(), second.get())).containsOnly(2 * ROWS);
        assertThat(x.readers.get(1).spilledBytes() + y.readers.get(0).spilledBytes())
                .isPositive();
        assertThat(workspace.spillFolder()).isEmptyDirectory();
    }

    @Test
    void aSenderWaitsForASlowReceiverAndStopsWhenNoneWantsRows() throws Exception {
        Flow flow = new Flow();
        flow.awaitBlockedSender();
        assertThat(flow.sent.get()).isLessThan(BATCHES / 4);
        assertThat(workspace.memory().usedBytes()).isPositive();

        flow.readers.get(0).run(() -> _ -> false);
        flow.readers.get(1).close();

        flow.done.get();
        assertThat(workspace.memory().usedBytes()).isZero();
        assertThat(flow.sent.get()).isLessThan(BATCHES / 2);
    }

    @Test
    void aReceiverThatNeverReadsDoesNotHoldUpTheOther() {
        Flow flow = new Flow();
        assertThat(flow.read(0)).isEqualTo(ROWS);

        flow.readers.get(1).close();
        assertThat(workspace.spillFolder()).isEmptyDirectory();
    }

    @Test
    void cancellingWakesABlockedSender() {
        Flow flow = new Flow();
        flow.awaitBlockedSender();
        cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "enough"));

        assertThatThrownBy(flow.done::get).hasRootCauseMessage("enough");
    }

    @Test
    void aStreamThatLostADeliveryCannotEnd() {
        Inbox inbox = new Inbox(workspace.memory());
        var _ = inbox.accept(1, 0, List.of(BatchCodec.encode(BATCH)), false);

        assertThat(inbox.accept(1, 2, List.of(), true)).isCompletedExceptionally();
        assertThat(inbox.poll()).isNotNull();
        assertThat(inbox.isExhausted(1)).isFalse();
    }

    /// One exchange, from a sender on node 0 to a reader on each of nodes 0 and 1.
    private final class Flow implements ExchangeWriter.Destinations {
        final List<Inbox> inboxes = List.of(new Inbox(workspace.memory()), new Inbox(workspace.memory()));
        final List<ExchangeReader> readers = IntStream.range(0, 2)
                .mapToObj(node ->
                        new ExchangeReader(BROADCAST, inboxes.get(node), 1, workspace, inboxes.get(1 - node)::unblock))
                .toList();
        final AtomicInteger sent = new AtomicInteger();
        final FutureTask<?> done = new FutureTask<>(this::send, true);
        final Thread sender = Thread.startVirtualThread(done);

        private void send() {
            var writer = new ExchangeWriter(BROADCAST, 0, List.of(0, 1), List.of(), this, cancellation);
            while (sent.get() < BATCHES && writer.accept(BATCH)) {
                sent.incrementAndGet();
            }
            writer.end();
        }

        long read(int node) {
            LongAdder rows = new LongAdder();
            readers.get(node).run(() -> batch -> {
                rows.add(batch.size());
                return true;
            });
            return rows.sum();
        }

        void awaitBlockedSender() {
            while (sent.get() == 0 || sender.getState() != Thread.State.WAITING) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
                checkState(!done.isDone(), "the sender never had to wait");
            }
        }

        @Override
        public Inbox inbox() {
            return inboxes.getFirst();
        }

        @Override
        public CompletableFuture<Reply.Credit> deliver(int node, int sequence, List<byte[]> batches, boolean last) {
            return inboxes.get(node).accept(0, sequence, batches, last);
        }
    }
}
