package dev.mart.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.message.SegmentId;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.DeleteBitmaps;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.LongVector;
import dev.mart.server.leader.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/// Chooses parts that are worth rewriting, and makes one part of them. Rows are merged with rows, leaving out those
/// that are deleted, and bitmaps with bitmaps.
record Merging(Term term, MemoryBudget memory, Cancellation cancellation) {
    /// Fewer parts than this cost a query too little to be worth rewriting.
    private static final int MIN_PARTS = 8;

    /// Keeps the commit that swaps the parts small.
    private static final int MAX_PARTS = 1000;

    /// In a table at rest, a part is merged with the others of its run if they add at least one row in this many.
    private static final int RESTING_ROWS_PER_ADDED = 8;

    /// A part of this many rows fills a segment in each fragment, and is left as it is.
    private static final long LARGE_PART_ROWS = (long) Segments.MAX_ROWS * Placement.DEFAULT_FRAGMENTS;

    private static final long MAX_MERGED_ROWS = MIN_PARTS * LARGE_PART_ROWS;

    /// A part is rewritten by itself once it has lost one row in this many.
    private static final int ROWS_PER_DELETED = 3;

    /// The first small parts that are worth merging, or none.
    static List<Part> chooseSmall(Table table) {
        List<Part> rows = chooseRun(table.rowParts(), liveRows(table), MIN_PARTS, 2);
        return rows.isEmpty() ? chooseBitmaps(table) : rows;
    }

    static List<Part> chooseBitmaps(Table table) {
        return chooseRun(table.parts().stream().filter(Part::holdsBitmaps).toList(), Part::rows, MIN_PARTS, 2);
    }

    /// The parts that are worth merging once no more are coming, or none.
    static List<Part> chooseAtRest(Table table) {
        return chooseRun(table.rowParts(), liveRows(table), 2, RESTING_ROWS_PER_ADDED);
    }

    private static ToLongFunction<Part> liveRows(Table table) {
        Map<UUID, Long> deleted = table.deletedRows();
        return part -> part.rows() - deleted.getOrDefault(part.id(), 0L);
    }

    /// As [#chooseSmall], or else a part that has lost many of its rows.
    static List<Part> choose(Table table) {
        List<Part> small = chooseSmall(table);
        Map<UUID, Long> deleted = table.deletedRows();
        return !small.isEmpty()
                ? small
                : table.rowParts().stream()
                        .filter(part -> ROWS_PER_DELETED * deleted.getOrDefault(part.id(), 0L) >= part.rows())
                        .limit(1)
                        .toList();
    }

    /// The first run of neighbours whose largest part lacks one in `rowsPerAdded` of its rows, or none. With 2, each
    /// merge at least doubles the size of the part that a row is in, which bounds how often the row is rewritten.
    private static List<Part> chooseRun(List<Part> parts, ToLongFunction<Part> size, int minParts, int rowsPerAdded) {
        List<Part> small = parts.stream()
                .filter(part -> size.applyAsLong(part) < LARGE_PART_ROWS)
                .toList();
        long[] sizes = small.stream().mapToLong(size).toArray();
        for (int from = 0; from + minParts <= small.size(); from++) {
            long rows = 0;
            long largest = 0;
            int end = from;
            for (int i = from;
                    i < Math.min(small.size(), from + MAX_PARTS) && rows + sizes[i] <= MAX_MERGED_ROWS;
                    i++) {
                rows += sizes[i];
                largest = Math.max(largest, sizes[i]);
                end = rows > 0 && rowsPerAdded * (rows - largest) >= rows ? i + 1 : end;
            }
            if (end - from >= minParts) {
                return small.subList(from, end);
            }
        }
        return List.of();
    }

    /// The caller must keep the table's parts from being deleted meanwhile. Of bitmaps, only those for the parts that
    /// `exists` accepts are kept.
    WrittenPart merge(Table table, List<Part> inputs, Predicate<UUID> exists) {
        return inputs.getFirst().holdsBitmaps()
                ? mergeBitmaps(table.definition(), inputs, exists)
                : mergeRows(table, inputs);
    }

    private WrittenPart mergeRows(Table table, List<Part> inputs) {
        Set<UUID> ids = inputs.stream().map(Part::id).collect(Collectors.toSet());
        Table source = table.withParts(table.parts().stream()
                .filter(part -> ids.contains(part.id()) || part.deletesFrom(ids))
                .toList());
        try (PartWriter writer = new PartWriter(term, table.definition(), memory)) {
            TableReader.run(term, source, TableReader.scanAll(table.definition()), cancellation, writer::append);
            WrittenPart merged = writer.finish(cancellation);
            return checked(merged, merged.part().rows(), source.rows());
        }
    }

    /// The bitmaps are read as the rows of a table of their own, whose row ids tell which part each is from.
    private WrittenPart mergeBitmaps(TableDefinition table, List<Part> inputs, Predicate<UUID> exists) {
        List<ColumnDefinition> columns = DeleteBitmaps.TYPES.stream()
                .map(type -> new ColumnDefinition("bitmap", type, true, new Expression.Constant(Value.NULL, type)))
                .toList();
        Table words = new Table(
                new TableDefinition(
                        UUID.randomUUID(),
                        table.qualifiedName(),
                        table.dimension(),
                        columns,
                        List.of(),
                        List.of(),
                        List.of()),
                Lists.transform(inputs, part -> new Part(part.id(), part.rows(), part.segmentCounts())));
        RowPlaces places = new RowPlaces(words);
        Map<UUID, Part> byId = Maps.uniqueIndex(inputs, Part::id);
        try (DeletedRows deleted = new DeletedRows(memory)) {
            TableReader.run(
                    term,
                    words,
                    TableReader.scanAll(words.definition()).withRowIds(columns.size()),
                    cancellation,
                    batch -> {
                        long[] rowIds = ((LongVector) batch.columns().getLast().flatten()).values();
                        DeleteBitmaps.decode(batch, (row, target, segment, index, word) -> {
                            SegmentId home = places.segmentOf(rowIds[row]);
                            UUID part = requireNonNull(byId.get(home.part()))
                                    .deletions()
                                    .get(target)
                                    .part();
                            if (exists.test(part)) {
                                deleted.setWord(new SegmentId(part, home.fragment(), segment), index, word);
                            }
                        });
                    });
            WrittenPart merged = deleted.write(term, table.dimension());
            return checked(merged, deletedRows(List.of(merged.part()), exists), deletedRows(inputs, exists));
        }
    }

    private static long deletedRows(List<Part> parts, Predicate<UUID> exists) {
        return parts.stream()
                .flatMap(part -> part.deletions().stream())
                .filter(deletion -> exists.test(deletion.part()))
                .mapToLong(Deletion::rows)
                .sum();
    }

    private static WrittenPart checked(WrittenPart merged, long rows, long expected) {
        if (rows != expected) {
            merged.close();
            throw new IllegalStateException("merging " + expected + " rows gave " + rows);
        }
        return merged;
    }
}
