package dev.mart.engine.exec;

import dev.mart.common.plan.Scan;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.segment.Segment;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Which part of a task's work some operators are doing.
///
/// @param segments what each fact scan reads
/// @param slice the filters that pick this part's rows from those segments
/// @param sharedBuilds what all fragments share, when they are joined one at a time
/// @param aligns whether star joins look for aligned columns
record Scope(
        Function<Scan, List<Segment>> segments,
        Function<Scan, List<RowFilter>> slice,
        @Nullable SharedBuilds sharedBuilds,
        boolean aligns) {
    static Scope whole(TaskInputs inputs) {
        return new Scope(
                scan -> inputs.fragments(scan).stream().flatMap(List::stream).toList(),
                _ -> List.of(),
                null,
                inputs.alignedColumns().hasMemory());
    }

    Scope fragment(Function<Scan, List<Segment>> own, SharedBuilds builds) {
        return new Scope(own, slice, builds, aligns);
    }

    Scope sliced(Function<Scan, List<RowFilter>> filters) {
        return new Scope(segments, filters, sharedBuilds, aligns);
    }

    Scope unaligned() {
        return new Scope(segments, slice, sharedBuilds, false);
    }

    /// For a star join over the segments that lack its aligned columns.
    Scope unaligned(List<Segment> rest) {
        return new Scope(_ -> rest, slice, sharedBuilds, false);
    }
}
