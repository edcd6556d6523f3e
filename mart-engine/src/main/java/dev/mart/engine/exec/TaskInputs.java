package dev.mart.engine.exec;

import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Scan;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.flow.Source;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.segment.Segment;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// What a task reads. Plan nodes are told apart by identity, and any thread may ask.
public interface TaskInputs {
    /// A fact table's segments, with a list for each of the task's fragments, in the same order for every table.
    List<List<Segment>> fragments(Scan scan);

    Dimension dimension(Scan scan);

    AlignedColumns alignedColumns();

    /// The rows that reach this task. It is run at most once, and not at all if its rows turn out not to be needed.
    Source exchange(Exchange exchange);

    /// This node's share of the [dev.mart.common.plan.Shared] rows with this id. It may be run any number of times.
    Source shared(int id);

    /// Reports which right rows of a map-side join this task matched. The last of the stage's tasks to report is given
    /// the rows that any of them matched, and the others nothing.
    Optional<BitSet> shareMatches(Join join, BitSet matched);
}
