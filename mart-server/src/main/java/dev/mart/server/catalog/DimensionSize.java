package dev.mart.server.catalog;

import com.google.common.primitives.Longs;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;

/// Estimates the memory that a node needs to hold a dimension, which can be many times its size on disk.
final class DimensionSize {
    private static final int INDEX_BYTES_PER_ROW = 16;

    /// Text is taken to be held as a dictionary if each value comes this often on average.
    private static final int DICTIONARY_REPEATS = 10;

    private DimensionSize() {}

    /// Each column is first decoded in full, one at a time, and only then given its dictionary.
    static long of(Table table) {
        long rows = table.rows();
        long held = INDEX_BYTES_PER_ROW * rows;
        long widest = 0;
        for (int ordinal = 0; ordinal < table.definition().columns().size(); ordinal++) {
            int block = table.definition().storage().block(ordinal);
            Layout layout = table.definition().columns().get(ordinal).type().layout();
            Value fill = table.definition().storage().fills().getOrDefault(block, Value.NULL);
            long fillBytes = FlatVector.of(layout, List.of(fill)).retainedBytes();
            long decoded = live(
                    table,
                    part -> block < part.statistics().size()
                            ? part.statistics().get(block).bytes()
                            : fillBytes * part.rows());
            held += layout == Layout.TEXT && repeats(table, block) ? Integer.BYTES * rows : decoded;
            widest = Math.max(widest, decoded);
        }
        return Longs.max(held, widest, live(table, Part::bytes));
    }

    /// The sum over the table's parts, each counted by the share of its rows that is left.
    private static long live(Table table, ToLongFunction<Part> bytes) {
        Map<UUID, Long> deleted = table.deletedRows();
        return table.rowParts().stream()
                .mapToLong(part -> Math.round(
                        bytes.applyAsLong(part) * (1 - (double) deleted.getOrDefault(part.id(), 0L) / part.rows())))
                .sum();
    }

    private static boolean repeats(Table table, int block) {
        double distinct = table.parts().stream()
                .filter(part -> block < part.statistics().size())
                .map(part -> part.statistics().get(block))
                .reduce(ColumnStatistics.EMPTY, ColumnStatistics::plus)
                .distinct();
        return DICTIONARY_REPEATS * distinct <= table.rows();
    }
}
