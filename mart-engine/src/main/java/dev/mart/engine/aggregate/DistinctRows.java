package dev.mart.engine.aggregate;

import dev.mart.common.type.SqlType;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Passes on to another accumulator only the first row of a group that has each combination of arguments.
final class DistinctRows implements Accumulator {
    private final List<Integer> arguments;
    private final Accumulator target;
    private final KeyTable seen;

    DistinctRows(List<Integer> arguments, List<SqlType> inputTypes, Accumulator target) {
        this.arguments = arguments;
        this.target = target;
        seen = KeyTable.ofTypes(
                Stream.concat(Stream.of(SqlType.INTEGER), arguments.stream().map(inputTypes::get))
                        .toList());
    }

    @Override
    public void grow(int groups) {
        target.grow(groups);
    }

    @Override
    public void add(int[] groups, Batch input) {
        Batch groupColumn = new Batch(
                List.of(new LongVector(Arrays.stream(groups).asLongStream().toArray(), null)), groups.length);
        int known = seen.size();
        int[] ids = seen.insert(groupColumn.beside(input.project(arguments)));
        int[] firstRows = new int[seen.size() - known];
        for (int row = ids.length - 1; row >= 0; row--) {
            if (ids[row] >= known) {
                firstRows[ids[row] - known] = row;
            }
        }
        target.add(Rows.gather(groups, firstRows, firstRows.length, 0), input.select(firstRows, firstRows.length));
    }

    @Override
    public Vector results(int from, int to) {
        return target.results(from, to);
    }

    @Override
    public long retainedBytes() {
        return seen.retainedBytes() + target.retainedBytes();
    }

    @Override
    public void close() {
        target.close();
    }
}
