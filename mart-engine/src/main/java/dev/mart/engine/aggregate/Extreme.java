package dev.mart.engine.aggregate;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.ValueOrder;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Arrays;

/// The least or the greatest of values of any layout. Each batch's new records are appended to one vector, which is
/// swept when most of it is out of date.
final class Extreme implements Accumulator {
    private final int column;
    private final Layout layout;
    private final int sign;
    private VectorBuilder records;
    /// Each group's row in `records`, or [Vector#NULL_ROW]. While a batch is added, `-2 - row` is a row of that batch.
    private int[] best = new int[0];

    Extreme(int column, Layout layout, boolean greatest) {
        this.column = column;
        this.layout = layout;
        sign = greatest ? 1 : -1;
        records = VectorBuilder.of(layout, 0);
    }

    @Override
    public void grow(int groups) {
        int length = best.length;
        if (groups > length) {
            best = Arrays.copyOf(best, Accumulator.grownLength(length, groups));
            Arrays.fill(best, length, best.length, Vector.NULL_ROW);
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        FlatVector values = input.column(column).flatten();
        FlatVector earlier = records.view();
        for (int row = 0; row < groups.length; row++) {
            int rival = best[groups[row]];
            if (!values.isNull(row)
                    && (rival == Vector.NULL_ROW
                            || beats(values, row, rival < 0 ? values : earlier, rival < 0 ? -2 - rival : rival))) {
                best[groups[row]] = -2 - row;
            }
        }
        int[] winners = new int[groups.length];
        int count = 0;
        for (int row = 0; row < groups.length; row++) {
            if (best[groups[row]] == -2 - row) {
                best[groups[row]] = records.size() + count;
                winners[count++] = row;
            }
        }
        records.appendAll(values.select(winners, count));
        if (records.size() > 2 * best.length + Batch.TARGET_ROWS) {
            sweep();
        }
    }

    private boolean beats(FlatVector values, int row, FlatVector rivals, int rival) {
        return sign * Integer.signum(ValueOrder.compare(values, row, rivals, rival)) > 0;
    }

    private void sweep() {
        Vector current = results(0, best.length);
        records = VectorBuilder.of(layout, best.length);
        records.appendAll(current);
        Arrays.setAll(best, group -> best[group] == Vector.NULL_ROW ? Vector.NULL_ROW : group);
    }

    @Override
    public Vector results(int from, int to) {
        return records.view().select(Arrays.copyOfRange(best, from, to), to - from);
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * best.length + records.retainedBytes();
    }
}
