package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeyCache;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Groups in memory, with their aggregates. With no keys it has one group, even of no rows. One thread uses it at a
/// time.
final class GroupTable implements AutoCloseable {
    private final List<Integer> keyColumns;
    private final KeyTable keys;
    private final KeyCache cache;
    private final List<Accumulator> accumulators;
    private int[] firstGroup = new int[0];

    GroupTable(Grouping grouping, Workspace workspace) {
        keyColumns = grouping.keys();
        keys = KeyTable.ofTypes(grouping.keyTypes());
        cache = new KeyCache(keys::insert);
        accumulators = grouping.calls().stream()
                .map(call -> Accumulators.of(call, grouping, workspace))
                .toList();
        accumulators.forEach(accumulator -> accumulator.grow(size()));
    }

    void add(Batch batch) {
        if (keyColumns.isEmpty() && firstGroup.length != batch.size()) {
            firstGroup = new int[batch.size()];
        }
        int[] groups = keyColumns.isEmpty() ? firstGroup : cache.lookUp(batch.project(keyColumns));
        for (Accumulator accumulator : accumulators) {
            accumulator.grow(size());
            accumulator.add(groups, batch);
        }
    }

    /// The results of taking each row as a group of its own, for aggregates that can be split.
    static Batch ofSingleRows(Grouping grouping, Batch rows, Workspace workspace) {
        int[] groups = Rows.range(0, rows.size());
        List<Vector> results = new ArrayList<>();
        for (AggregateCall call : grouping.calls()) {
            Accumulator accumulator = Accumulators.of(call, grouping, workspace);
            accumulator.grow(groups.length);
            accumulator.add(groups, rows);
            results.add(accumulator.results(0, groups.length));
        }
        return rows.project(grouping.keys()).decoded().beside(new Batch(results, groups.length));
    }

    int size() {
        return keyColumns.isEmpty() ? 1 : keys.size();
    }

    /// Each group's keys and results, made as they are read.
    Iterable<Batch> results(int batchRows) {
        return () -> IntStream.iterate(0, from -> from < size(), from -> from + batchRows)
                .mapToObj(from -> results(from, Math.min(size(), from + batchRows)))
                .iterator();
    }

    private Batch results(int from, int to) {
        return keys.keys(from, to).beside(Accumulators.results(accumulators, from, to));
    }

    long retainedBytes() {
        long bytes = keys.retainedBytes() + cache.retainedBytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    /// Needed only for aggregates that cannot be split.
    @Override
    public void close() {
        accumulators.forEach(Accumulator::close);
    }
}
