package dev.mart.server.write;

import dev.mart.common.catalog.Table;
import dev.mart.common.message.RowIds;
import dev.mart.common.message.SegmentId;
import dev.mart.common.message.TableVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Finds the segments that the row ids of one version of a table stand for.
final class RowPlaces {
    private final TableVersion table;
    private final Map<Integer, List<SegmentId>> segments = new HashMap<>();

    RowPlaces(Table table) {
        this.table = TableVersion.of(table);
    }

    SegmentId segmentOf(long rowId) {
        return segments.computeIfAbsent(RowIds.fragment(rowId), table::rowSegments)
                .get(RowIds.place(rowId));
    }
}
