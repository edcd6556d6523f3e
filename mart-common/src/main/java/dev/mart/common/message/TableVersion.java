package dev.mart.common.message;

import dev.mart.common.catalog.Table;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/// What a task needs to know of a table: the types of all its columns, and its parts from oldest to newest.
public record TableVersion(UUID id, List<SqlType> types, List<PartSegments> parts) {
    /// A [Part] without what only the planner reads.
    public record PartSegments(UUID id, List<Integer> counts) {}

    public static TableVersion of(Table table) {
        return new TableVersion(
                table.definition().id(),
                table.definition().types(),
                table.parts().stream()
                        .map(part -> new PartSegments(part.id(), part.segmentCounts()))
                        .toList());
    }

    /// The segments in one fragment, in order.
    public List<SegmentId> segments(int fragment) {
        List<SegmentId> ids = new ArrayList<>();
        for (PartSegments part : parts) {
            for (int index = 0; index < part.counts().get(fragment); index++) {
                ids.add(new SegmentId(part.id(), fragment, index));
            }
        }
        return ids;
    }
}
