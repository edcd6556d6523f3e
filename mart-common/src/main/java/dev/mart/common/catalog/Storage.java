package dev.mart.common.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.mart.common.type.Value;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// Where a table's rows are, and which block of a segment holds which column.
///
/// A column keeps its block for life, so that adding or dropping one rewrites nothing: older segments lack the blocks
/// of later columns, and newer ones have only NULLs in those of dropped columns.
///
/// @param id names the table's parts as a whole. TRUNCATE switches to another.
/// @param dropped the blocks of dropped columns, in order
/// @param fills for the block of each added column, its value in the segments that lack it
public record Storage(UUID id, List<Integer> dropped, Map<Integer, Value> fills) {
    public Storage {
        dropped = ImmutableList.sortedCopyOf(dropped);
        fills = ImmutableSortedMap.copyOf(fills);
    }

    public static Storage of(UUID id) {
        return new Storage(id, List.of(), Map.of());
    }

    /// Whether every segment has just the table's columns.
    public boolean isPlain() {
        return dropped.isEmpty() && fills.isEmpty();
    }

    /// The block of the column at `ordinal`.
    public int block(int ordinal) {
        int block = ordinal;
        for (int gone : dropped) {
            block += gone <= block ? 1 : 0;
        }
        return block;
    }

    public Storage withId(UUID other) {
        return new Storage(other, dropped, fills);
    }

    /// With a new last column at `ordinal`, which is `fill` in the rows so far.
    public Storage adding(int ordinal, Value fill) {
        return new Storage(
                id,
                dropped,
                ImmutableMap.<Integer, Value>builder()
                        .putAll(fills)
                        .put(block(ordinal), fill)
                        .buildOrThrow());
    }

    /// For when all segments are to have the column at `ordinal`.
    public Storage unfilled(int ordinal) {
        return new Storage(id, dropped, Maps.filterKeys(fills, filled -> filled != block(ordinal)));
    }

    public Storage dropping(int ordinal) {
        int block = block(ordinal);
        return new Storage(
                id, ImmutableList.<Integer>builder().addAll(dropped).add(block).build(), unfilled(ordinal).fills);
    }
}
