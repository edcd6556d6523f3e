package dev.mart.server.write;

import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Rows;
import dev.mart.server.leader.Term;
import java.util.List;

/// Chooses small parts that are worth merging, and rewrites them as one.
final class Merging {
    /// Fewer parts than this cost a query too little to be worth rewriting.
    private static final int MIN_PARTS = 8;
    /// Keeps the commit that swaps the parts small.
    private static final int MAX_PARTS = 1000;
    /// A part of this many rows fills a segment in each fragment, and is left as it is.
    private static final long LARGE_PART_ROWS = (long) Segments.MAX_ROWS * Placement.DEFAULT_FRAGMENTS;
    private static final long MAX_MERGED_ROWS = MIN_PARTS * LARGE_PART_ROWS;

    private Merging() {}

    /// The first run of neighbours in which no part has over half the rows, or none. Each merge so at least doubles
    /// the size of the part that a row is in, which bounds how often the row is rewritten.
    static List<Part> choose(List<Part> parts) {
        List<Part> small =
                parts.stream().filter(part -> part.rows() < LARGE_PART_ROWS).toList();
        for (int from = 0; from + MIN_PARTS <= small.size(); from++) {
            long rows = 0;
            long largest = 0;
            int end = from;
            for (int i = from;
                    i < Math.min(small.size(), from + MAX_PARTS)
                            && rows + small.get(i).rows() <= MAX_MERGED_ROWS;
                    i++) {
                rows += small.get(i).rows();
                largest = Math.max(largest, small.get(i).rows());
                end = 2 * largest <= rows ? i + 1 : end;
            }
            if (end - from >= MIN_PARTS) {
                return small.subList(from, end);
            }
        }
        return List.of();
    }

    /// The caller must keep `inputs` from being deleted meanwhile.
    static WrittenPart merge(
            Term term, TableDefinition table, List<Part> inputs, MemoryBudget memory, Cancellation cancellation) {
        Table source = new Table(table, inputs);
        try (PartWriter writer = new PartWriter(term, table, memory)) {
            TableReader.run(
                    term,
                    source,
                    TableReader.scan(
                            table, Ints.asList(Rows.range(0, table.columns().size()))),
                    cancellation,
                    writer::append);
            WrittenPart merged = writer.finish(cancellation);
            if (merged.part().rows() != source.rows()) {
                merged.close();
                throw new IllegalStateException("merging " + source.rows() + " rows gave "
                        + merged.part().rows());
            }
            return merged;
        }
    }
}
