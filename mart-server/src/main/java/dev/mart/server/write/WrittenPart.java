package dev.mart.server.write;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.catalog.Part;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.server.catalog.Change;
import dev.mart.server.leader.Term;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/// A part whose segments are all stored, and which is yet to be committed. They are kept until it is closed.
public final class WrittenPart implements AutoCloseable {
    private final Term term;
    private final Part part;
    private final Replication replication;

    /// Where [#copyOf] gets the segments.
    public interface SegmentReader {
        SegmentData read(SegmentId id) throws IOException;
    }

    WrittenPart(Term term, Part part, Replication replication) {
        this.term = term;
        this.part = part;
        this.replication = replication;
    }

    /// Stores a part's segments again, under a new id. `newIds` gives those of the parts that it deletes from.
    public static WrittenPart copyOf(
            Term term, Part original, boolean dimension, UnaryOperator<UUID> newIds, SegmentReader reader)
            throws IOException {
        Part part = new Part(
                term.retention().newPart(),
                original.rows(),
                original.segmentCounts(),
                original.fragmentBytes(),
                original.statistics(),
                Lists.transform(
                        original.deletions(),
                        deletion -> new Deletion(newIds.apply(deletion.part()), deletion.rows())));
        Replication replication = new Replication(term, dimension);
        try {
            for (int fragment = 0; fragment < part.segmentCounts().size(); fragment++) {
                for (SegmentId id : SegmentId.of(original, fragment)) {
                    SegmentData segment = reader.read(id);
                    replication.add(new SegmentData(
                            new SegmentId(part.id(), fragment, id.index()), segment.header(), segment.blocks()));
                }
            }
            replication.flush(true);
            return new WrittenPart(term, part, replication);
        } catch (IOException | RuntimeException e) {
            term.retention().release(part.id());
            throw e;
        }
    }

    public Part part() {
        return part;
    }

    /// Commits `changes`, which add `parts`, once each part is on as many workers as the cluster then requires.
    public static void commit(Term term, List<WrittenPart> parts, List<Change> changes) {
        AtomicBoolean durable = new AtomicBoolean();
        while (!durable.get()) {
            parts.forEach(written -> written.replication.complete(written.part));
            // Workers may come and go until the commit has its turn in the queue.
            term.store().commit(state -> {
                durable.set(parts.stream().allMatch(written -> written.replication.isDurable(state)));
                return durable.get() ? state.with(Change.applyAll(changes, state.catalog())) : state;
            });
        }
        // Nodes that know of this commit will not obey a ZooKeeper that has lost it.
        term.announce();
    }

    @Override
    public void close() {
        term.retention().release(part.id());
    }
}
