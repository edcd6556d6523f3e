package dev.mart.engine.window;

import com.google.common.primitives.Longs;
import dev.mart.common.plan.Sort;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.sort.SortKeys;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Numbers the partitions and peers of sorted rows, and cuts the rows into spans for any number of lanes.
final class Spans {
    private final List<Sort.Key> partition;
    private final List<Sort.Key> order;
    private final Workspace workspace;
    private final Iterator<Batch> sorted;
    private @Nullable Batch previous;
    private @Nullable Batch leftOver;
    private long partitionNumber;
    private long peerNumber;
    private volatile boolean stopped;

    Spans(Iterator<Batch> sorted, List<Sort.Key> partition, List<Sort.Key> order, Workspace workspace) {
        this.sorted = sorted;
        this.partition = partition;
        this.order = order;
        this.workspace = workspace;
    }

    /// The next span, which the caller must close, or `null` if there is none.
    synchronized @Nullable Span next() {
        if (stopped || (leftOver == null && !sorted.hasNext())) {
            return null;
        }
        Span span = new Span(workspace);
        try {
            fill(span);
            return span;
        } catch (RuntimeException | Error failure) {
            stop();
            span.close();
            throw failure;
        }
    }

    /// Without an order, a row's peers are its whole partition.
    boolean findsPeers() {
        return !order.isEmpty();
    }

    void stop() {
        stopped = true;
    }

    private void fill(Span span) {
        if (leftOver != null) {
            span.append(leftOver);
            leftOver = null;
        }
        while (leftOver == null && sorted.hasNext()) {
            workspace.checkpoint();
            long openPartition = partitionNumber;
            Batch batch = number(sorted.next());
            int cut = batch.size();
            if (span.isFull() && partitionNumber != openPartition) {
                cut = Longs.indexOf(Page.of(0, batch).partitionNumbers(), openPartition + 1);
                leftOver = batch.slice(cut, batch.size());
            }
            if (cut > 0) {
                span.append(batch.slice(0, cut));
            }
        }
    }

    private Batch number(Batch batch) {
        boolean[] changes = new boolean[batch.size()];
        long[] partitionNumbers = countChanges(batch, partition, changes, partitionNumber);
        long[] peerNumbers = findsPeers() ? countChanges(batch, order, changes, peerNumber) : partitionNumbers;
        partitionNumber = partitionNumbers[batch.size() - 1];
        peerNumber = peerNumbers[batch.size() - 1];
        previous = batch;
        return batch.beside(new Batch(
                List.of(new LongVector(partitionNumbers, null), new LongVector(peerNumbers, null)), batch.size()));
    }

    /// Also marks in `changes` each row that differs from the one before, and counts the marks on from `count`.
    private long[] countChanges(Batch batch, List<Sort.Key> keys, boolean[] changes, long count) {
        SortKeys rows = new SortKeys(batch, keys);
        changes[0] |= previous != null && rows.compare(0, new SortKeys(previous, keys), previous.size() - 1) != 0;
        rows.markChanges(changes);
        long[] numbers = new long[changes.length];
        for (int row = 0; row < numbers.length; row++) {
            count += changes[row] ? 1 : 0;
            numbers[row] = count;
        }
        return numbers;
    }
}
