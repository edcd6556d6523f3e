package dev.mart.engine.exec;

import dev.mart.common.plan.Scan;
import dev.mart.engine.segment.Segment;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Which part of a task's work some operators are doing.
///
/// @param segments what each fact scan reads
/// @param sharedBuilds what all fragments share, when they are joined one at a time
/// @param aligns whether star joins look for aligned columns
record Scope(
        Function<Scan, List<Segment>> segments, @Nullable SharedBuilds sharedBuilds, boolean aligns) {
    static Scope whole(TaskInputs inputs) {
        return new Scope(
                scan -> inputs.fragments(scan).stream().flatMap(List::stream).toList(),
                null,
                inputs.alignedColumns().hasMemory());
    }

    /// For a star join over the segments that lack its aligned columns.
    Scope unaligned(List<Segment> rest) {
        return new Scope(_ -> rest, sharedBuilds, false);
    }
}
