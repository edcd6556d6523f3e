package dev.mart.node.exchange;

import dev.mart.common.message.Reply;
import dev.mart.common.plan.Exchange;
import dev.mart.common.rpc.Calls;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// The sending end of an exchange in one task: it routes each row to the tasks of the stage above. All lanes share
/// it.
public final class ExchangeWriter implements Sink {
    /// A column that holds more than this mostly shares a dictionary or block, which a cache has counted already.
    private static final long MAX_OWN_BYTES_PER_VALUE = 32;

    /// Where the streams lead. Nodes are numbered as in [Request.RunQuery#nodes].
    public interface Destinations {
        /// The inbox on this node, which rows reach without being encoded.
        Inbox inbox();

        CompletableFuture<Reply.Credit> deliver(int node, int sequence, List<byte[]> batches, boolean last);
    }

    private final Exchange exchange;
    private final List<SqlType> keyTypes;
    private final Cancellation cancellation;
    private final @Nullable RowStream<Batch> local;
    /// The receivers are numbered from 0: first those of these streams, then the local one.
    private final List<RowStream<byte[]>> remote = new ArrayList<>();
    private final int[] receiverOfFragment;
    private final LongAdder sentBytes = new LongAdder();
    private final LongAdder sentRows = new LongAdder();

    /// @param receivers the nodes that run the stage above
    /// @param fragmentNodes for each fragment, the node that its rows go to in a repartition
    public ExchangeWriter(
            Exchange exchange,
            int self,
            List<Integer> receivers,
            List<Integer> fragmentNodes,
            Destinations destinations,
            Cancellation cancellation) {
        this.exchange = exchange;
        this.cancellation = cancellation;
        keyTypes = exchange.keys().stream()
                .map(key -> exchange.columns().get(key).type())
                .toList();
        List<Integer> others = receivers.stream().filter(node -> node != self).toList();
        for (int node : others) {
            remote.add(new RowStream<>(
                    (sequence, batches, _, last) -> destinations.deliver(node, sequence, batches, last), cancellation));
        }
        local = receivers.contains(self)
                ? new RowStream<>(
                        (sequence, batches, bytes, last) ->
                                destinations.inbox().accept(self, sequence, batches, bytes, last),
                        cancellation)
                : null;
        receiverOfFragment = exchange.kind() == Exchange.Kind.REPARTITION
                ? fragmentNodes.stream()
                        .mapToInt(node -> node == self ? others.size() : others.indexOf(node))
                        .toArray()
                : new int[0];
    }

    @Override
    public boolean accept(Batch batch) {
        if (exchange.kind() == Exchange.Kind.REPARTITION && !remote.isEmpty()) {
            repartition(batch);
        } else {
            send(batch, remote);
            keep(batch);
        }
        boolean wanted = local != null && local.isWanted();
        for (RowStream<byte[]> stream : remote) {
            wanted |= stream.isWanted();
        }
        return wanted;
    }

    /// Tells every receiver that this task has sent all its rows, and waits until they know. Call it only if the
    /// task succeeded: a stream that never ends is what keeps a partial answer from looking whole.
    public void end() {
        cancellation.check();
        List<CompletableFuture<?>> receipts = new ArrayList<>();
        remote.forEach(stream -> receipts.add(stream.end()));
        if (local != null) {
            receipts.add(local.end());
        }
        CompletableFuture<?> all = CompletableFuture.allOf(receipts.toArray(CompletableFuture[]::new));
        cancellation.onCancel(all::completeExceptionally);
        Calls.await(all);
    }

    public long sentBytes() {
        return sentBytes.sum();
    }

    public long sentRows() {
        return sentRows.sum();
    }

    private void repartition(Batch batch) {
        int[] fragments = Fragmenting.fragmentsOf(
                batch.project(exchange.keys()).columns(), keyTypes, batch.size(), receiverOfFragment.length);
        int[][] rows = Rows.byBucket(Rows.gather(receiverOfFragment, fragments, batch.size(), 0), remote.size() + 1);
        for (int receiver = 0; receiver < rows.length; receiver++) {
            int count = rows[receiver].length;
            if (count > 0) {
                Batch share = count == batch.size() ? batch : batch.select(rows[receiver], count);
                if (receiver < remote.size()) {
                    send(share, List.of(remote.get(receiver)));
                } else {
                    keep(share);
                }
            }
        }
    }

    private void send(Batch batch, List<RowStream<byte[]>> streams) {
        byte[] encoded = null;
        for (RowStream<byte[]> stream : streams) {
            if (stream.isWanted()) {
                encoded = encoded == null ? BatchCodec.encode(batch) : encoded;
                sentBytes.add(encoded.length);
                sentRows.add(batch.size());
                stream.add(encoded, encoded.length);
            }
        }
    }

    private void keep(Batch batch) {
        if (local != null && local.isWanted()) {
            long bytes = 0;
            for (Vector column : batch.columns()) {
                bytes += Math.min(column.retainedBytes(), MAX_OWN_BYTES_PER_VALUE * batch.size());
            }
            local.add(batch, bytes);
        }
    }
}
