package dev.mart.common.message;

import dev.mart.common.type.Value;
import java.util.List;
import java.util.UUID;

/// What one node asks of another, which answers with an `R`. Every `byte[]` travels as a raw attachment.
public sealed interface Request<R extends Reply> {
    /// A request that only the leader makes. It is refused with 57P01 if it comes from an older epoch, and with
    /// 55000 if from another cluster or a ZooKeeper that has forgotten commits.
    sealed interface Fenced<R extends Reply> extends Request<R> {
        Leadership leader();
    }

    record GetStatus() implements Request<Reply.Status> {}

    /// Has no effect but that of any fenced request: the node joins the leader's cluster if it has none, and notes
    /// the epoch and catalog version.
    record Announce(Leadership leader) implements Fenced<Reply.Done> {}

    /// Answered once the segments are synced to disk. See [SegmentData#MESSAGE_BYTES].
    record StoreSegments(Leadership leader, List<SegmentData> segments) implements Fenced<Reply.Done> {}

    /// Copies those of `ids` that the node lacks from the first of `sources` that has them. Answered once all are
    /// synced to disk; fails with 58000, keeping what it got, if no source has one.
    record EnsureSegments(Leadership leader, List<SegmentId> ids, List<Peer> sources) implements Fenced<Reply.Done> {}

    /// Asks for sound copies of those of `ids` that the node holds. The answer stops at
    /// [SegmentData#MESSAGE_BYTES], so ask again for the rest until it is empty.
    record FetchSegments(List<SegmentId> ids) implements Request<Reply.Segments> {}

    /// Reads the first few megabytes of `ids`, and replaces any that are damaged with copies from `sources`.
    /// Answered with the ids that it did not get to.
    record Scrub(Leadership leader, List<SegmentId> ids, List<Peer> sources) implements Fenced<Reply.SegmentIds> {}

    /// Asks which of `ids` the node lacks.
    record FindMissing(List<SegmentId> ids) implements Request<Reply.SegmentIds> {}

    record ListSegments(Leadership leader) implements Fenced<Reply.SegmentIds> {}

    record DeleteSegments(Leadership leader, List<SegmentId> ids) implements Fenced<Reply.Done> {}

    /// Runs the node's tasks of every stage, and is answered when all have ended. They are cancelled if the
    /// connection closes.
    ///
    /// @param attempt names this run of the statement
    /// @param plan the whole plan, encoded apart so that neither side need do so again when it is next run
    /// @param tables the version of each table that the plan scans
    /// @param nodes the naming node, then every live worker; any of them may be asked for a missing segment
    /// @param fragmentNodes for each fragment, the index in `nodes` of the one that reads it, or [#UNREAD]
    record RunQuery(
            Leadership leader,
            UUID attempt,
            byte[] plan,
            List<Value> parameters,
            QueryOptions options,
            List<TableVersion> tables,
            List<Peer> nodes,
            List<Integer> fragmentNodes)
            implements Fenced<Reply.QueryReport> {
        /// The naming node's index in `nodes`.
        public static final int NAMING_NODE = 0;

        /// Stands for the reader of a fragment in which no row can pass the query's conditions.
        public static final int UNREAD = -1;

        /// The nodes that read fragments.
        public List<Integer> readers() {
            return fragmentNodes.stream()
                    .filter(node -> node != UNREAD)
                    .distinct()
                    .toList();
        }
    }

    /// Ends an attempt's tasks, also if its [RunQuery] has yet to arrive.
    record StopQuery(UUID attempt) implements Request<Reply.Done> {}

    record GetProgress(UUID attempt) implements Request<Reply.Progress> {}

    /// The next batches of one stream, which runs from a task to a task of the stage above. The answer is the
    /// stream's credit: it comes when the receiver takes the batches, or at once for the `last` of them.
    ///
    /// @param exchange the exchange's number in the plan
    /// @param sender the sender's index in [RunQuery#nodes]
    /// @param sequence counts the stream's deliveries from 0, so that a lost one cannot go unnoticed
    record Deliver(UUID attempt, int exchange, int sender, int sequence, List<byte[]> batches, boolean last)
            implements Request<Reply.Credit> {}

    /// Says that another task is waiting for an exchange's rows. A receiver that has not begun to read them must
    /// take them anyway, since it may be what holds their senders up.
    record Unblock(UUID attempt, int exchange) implements Request<Reply.Done> {}

    /// Tells the naming node which rows of a map-side join's dimension one task matched.
    record ShareMatches(UUID attempt, int join, byte[] bitmap) implements Request<Reply.Matches> {}
}
