package dev.mart.engine.aggregate;

import com.google.common.collect.Lists;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.sort.Sorter;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An aggregate that reads each group's values in order. They go through a [Sorter], which has memory of its own
/// and spills, so a group may be of any size. Results must be asked for once, in order.
final class OrderedAggregate implements Accumulator {
    /// Makes the results of the next groups from their values.
    interface Reader {
        Vector read(GroupValues values, int groups);
    }

    private final Reader reader;
    private final List<Integer> columns;
    private final Sorter sorter;
    private final Sink sink;
    private long[] counts = new long[0];
    private @Nullable GroupValues values;

    OrderedAggregate(AggregateCall call, List<SqlType> inputTypes, Reader reader, Workspace workspace) {
        this.reader = reader;
        // The arguments, any other order keys, and the group.
        columns = new ArrayList<>(call.arguments());
        call.order().stream()
                .map(Sort.Key::column)
                .filter(key -> !columns.contains(key))
                .forEachOrdered(columns::add);
        List<SqlType> types = new ArrayList<>(Lists.transform(columns, inputTypes::get));
        List<Sort.Key> keys = Lists.newArrayList(new Sort.Key(types.size(), false, false));
        types.add(SqlType.INTEGER);
        call.order()
                .forEach(key ->
                        keys.add(new Sort.Key(columns.indexOf(key.column()), key.descending(), key.nullsFirst())));
        sorter = new Sorter(types, keys, workspace);
        sink = sorter.newSink();
    }

    @Override
    public void grow(int groups) {
        if (groups > counts.length) {
            counts = Arrays.copyOf(counts, Accumulator.grownLength(counts.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        Vector first = input.column(columns.getFirst());
        int[] rows = new int[groups.length];
        long[] groupOfRow = new long[groups.length];
        int count = 0;
        for (int row = 0; row < groups.length; row++) {
            groupOfRow[row] = groups[row];
            if (!first.isNull(row)) {
                counts[groups[row]]++;
                rows[count++] = row;
            }
        }
        if (count > 0) {
            sink.accept(input.project(columns)
                    .beside(new Batch(List.of(new LongVector(groupOfRow, null)), groups.length))
                    .select(rows, count));
        }
    }

    @Override
    public Vector results(int from, int to) {
        if (values == null) {
            sink.finish();
            values = new GroupValues(sorter.sorted(), counts);
        }
        return reader.read(values, to - from);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * counts.length;
    }

    @Override
    public void close() {
        sorter.close();
    }
}
