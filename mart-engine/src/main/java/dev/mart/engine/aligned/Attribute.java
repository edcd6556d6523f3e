package dev.mart.engine.aligned;

import dev.mart.engine.join.Dimension;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.DictionaryBlock;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Rows;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// A dimension's column as fact rows see it through one join, whose keys are unique in the dimension.
///
/// @param values the column, whose last entry is the NULL that stands for no match
public record Attribute(
        List<Integer> factColumns,
        UUID table,
        Dimension dimension,
        List<Integer> keyColumns,
        int column,
        DictionaryBlock values) {
    /// The same in every version of the dimension, so that the columns of a new one replace those of the last.
    record Id(List<Integer> factColumns, UUID table, List<Integer> keyColumns, int column) {}

    /// Empty if the keys repeat, or the column has too many values for codes of two bytes.
    public static Optional<Attribute> of(
            List<Integer> factColumns, UUID table, Dimension dimension, List<Integer> keyColumns, int column) {
        return dimension.isUniqueOn(keyColumns)
                ? dimension
                        .smallDictionary(column)
                        .map(values -> new Attribute(factColumns, table, dimension, keyColumns, column, values))
                : Optional.empty();
    }

    Id id() {
        return new Id(factColumns, table, keyColumns, column);
    }

    int noMatchCode() {
        return values.entries().size() - 1;
    }

    /// Looks up every row of the segment.
    AlignedColumn align(Blocks segment) {
        int[] codes = new int[segment.rows()];
        for (int from = 0; from < codes.length; from += Batch.TARGET_ROWS) {
            int[] rows = Rows.range(from, Math.min(codes.length, from + Batch.TARGET_ROWS));
            int[] matches = dimension.firstRows(keyColumns, segment.select(factColumns, rows, rows.length));
            int[] found = values.codes().select(matches, matches.length);
            for (int i = 0; i < found.length; i++) {
                codes[from + i] = found[i] < 0 ? noMatchCode() : found[i];
            }
        }
        return new AlignedColumn(dimension.serial(), Codes.of(codes, noMatchCode()), codes.length, Bounds.of(codes));
    }
}
