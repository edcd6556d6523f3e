package dev.mart.common.message;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.catalog.Storage;
import dev.mart.common.catalog.Table;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/// What a task needs to know of a table: the types of all its columns, and its parts from oldest to newest.
public record TableVersion(UUID id, List<SqlType> types, Storage storage, List<PartSegments> parts) {
    /// A [Part] without what only the planner reads. If it has `targets`, it holds bitmaps of their deleted rows.
    public record PartSegments(UUID id, List<Integer> counts, List<UUID> targets) {
        public List<SegmentId> segments(int fragment) {
            List<SegmentId> ids = new ArrayList<>(counts.get(fragment));
            for (int index = 0; index < counts.get(fragment); index++) {
                ids.add(new SegmentId(id, fragment, index));
            }
            return ids;
        }
    }

    public static TableVersion of(Table table) {
        return new TableVersion(
                table.definition().id(),
                table.definition().types(),
                table.definition().storage(),
                table.parts().stream()
                        .map(part -> new PartSegments(
                                part.id(),
                                part.segmentCounts(),
                                List.copyOf(Lists.transform(part.deletions(), Deletion::part))))
                        .toList());
    }

    /// All the segments in one fragment, in order.
    public List<SegmentId> segments(int fragment) {
        return segments(fragment, _ -> true);
    }

    /// The segments of rows in one fragment, in the order that [RowIds] counts them.
    public List<SegmentId> rowSegments(int fragment) {
        return segments(fragment, part -> part.targets().isEmpty());
    }

    /// The parts that have bitmaps in one fragment.
    public List<PartSegments> bitmapParts(int fragment) {
        List<PartSegments> found = new ArrayList<>(0);
        for (PartSegments part : parts) {
            if (!part.targets().isEmpty() && part.counts().get(fragment) > 0) {
                found.add(part);
            }
        }
        return found;
    }

    private List<SegmentId> segments(int fragment, Predicate<PartSegments> wanted) {
        List<SegmentId> ids = new ArrayList<>();
        for (PartSegments part : parts) {
            if (wanted.test(part)) {
                ids.addAll(part.segments(fragment));
            }
        }
        return ids;
    }
}
