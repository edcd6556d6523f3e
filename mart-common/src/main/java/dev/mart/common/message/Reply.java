package dev.mart.common.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The answer to a [Request] that did not fail.
public sealed interface Reply {
    Done DONE = new Done();

    record Done() implements Reply {}

    record Status(NodeStatus status) implements Reply {}

    record Segments(List<SegmentData> segments) implements Reply {}

    record SegmentIds(List<SegmentId> ids) implements Reply {}

    /// A profile for each plan node, by its number; none at all if the query is not running on the node.
    record Progress(List<OperatorProfile> operators) implements Reply {}

    /// How a node's tasks ended. A query with one stage on the workers has that stage's `lastDelivery` here, so that
    /// a small result costs no message of its own.
    record QueryReport(
            List<OperatorProfile> operators,
            Request.@Nullable Deliver lastDelivery,
            @Nullable Failure failure) implements Reply {}

    /// Lets a stream send again, unless its rows are no longer `wanted`.
    record Credit(boolean wanted) implements Reply {}

    /// The last task to share its matches gets those of all tasks.
    record Matches(byte @Nullable [] bitmap) implements Reply {}
}
