package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/// The window functions that give a value from another row.
final class Navigation {
    private Navigation() {}

    /// `lead` if `direction` is 1, `lag` if it is -1.
    static WindowFunction shift(Span span, List<Integer> arguments, int direction) {
        return (page, partitions, _) -> {
            LongVector offsets = secondArgument(page, arguments);
            int[] rows = new int[page.size()];
            for (int i = 0; i < rows.length; i++) {
                long row = page.first() + i + direction * offsets.values()[i];
                boolean exists = !offsets.isNull(i)
                        && row >= partitions.starts()[i]
                        && row < partitions.ends()[i];
                rows[i] = exists ? (int) row : Vector.NULL_ROW;
            }
            FlatVector values = span.gather(arguments.getFirst(), rows);
            if (arguments.size() < 3) {
                return values;
            }
            VectorBuilder valuesThenDefaults = VectorBuilder.of(values.layout(), 2 * rows.length);
            valuesThenDefaults.appendAll(values);
            valuesThenDefaults.appendAll(page.columns()[arguments.getLast()]);
            Arrays.setAll(rows, i -> rows[i] < 0 && !offsets.isNull(i) ? rows.length + i : i);
            return valuesThenDefaults.build().select(rows, rows.length);
        };
    }

    /// `nth_value`, or with one argument, `first_value`.
    static WindowFunction nthValue(Span span, List<Integer> arguments, Frames frames) {
        return (page, partitions, peers) -> {
            LongVector positions = secondArgument(page, arguments);
            Extents[] parts = frames.parts(page, partitions, peers);
            int[] rows = new int[page.size()];
            Arrays.setAll(
                    rows,
                    i -> positions.isNull(i)
                            ? Vector.NULL_ROW
                            : nthRow(parts, i, positions.values()[i]));
            return span.gather(arguments.getFirst(), rows);
        };
    }

    static WindowFunction lastValue(Span span, int column, Frames frames) {
        return (page, partitions, peers) -> {
            int[] rows = new int[page.size()];
            Arrays.fill(rows, Vector.NULL_ROW);
            for (Extents part : frames.parts(page, partitions, peers)) {
                Arrays.setAll(rows, i -> part.size(i) > 0 ? part.ends()[i] - 1 : rows[i]);
            }
            return span.gather(column, rows);
        };
    }

    private static int nthRow(Extents[] parts, int row, long position) {
        if (position <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE, "argument of nth_value must be greater than zero");
        }
        long toSkip = position - 1;
        for (Extents part : parts) {
            if (toSkip < part.size(row)) {
                return part.starts()[row] + (int) toSkip;
            }
            toSkip -= part.size(row);
        }
        return Vector.NULL_ROW;
    }

    /// An integer argument that is 1 if it is left out.
    private static LongVector secondArgument(Page page, List<Integer> arguments) {
        return (LongVector)
                (arguments.size() > 1
                        ? page.columns()[arguments.get(1)]
                        : FlatVector.repeat(Layout.LONG, Value.of(1), page.size()));
    }
}
