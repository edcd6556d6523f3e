package dev.mart.server.backup;

import dev.mart.common.catalog.Part;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.node.store.FolderLock;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.Set;

/// Copies one catalog version to a folder while the cluster is in use.
public final class Backup {
    private Backup() {}

    /// Only fetches the segments that the folder lacks. An earlier backup there stays whole until this one is.
    public static BackupSummary take(Term term, Path path) {
        BackupFolder folder = new BackupFolder(path);
        try {
            folder.prepare();
            try (FolderLock _ = FolderLock.acquire(path);
                    Retention.Pin pin = term.retention().pin()) {
                Manifest manifest = Manifest.of(pin.state());
                if (folder.readManifest()
                        .filter(old ->
                                !old.cluster().id().equals(manifest.cluster().id()))
                        .isPresent()) {
                    throw SqlError.of(
                                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                    "folder \"%s\" holds a backup of another cluster",
                                    path)
                            .hint("Choose another folder.");
                }
                LongSummaryStatistics copied = new LongSummaryStatistics();
                for (Part part : manifest.parts()) {
                    for (int fragment = 0; fragment < part.segmentCounts().size(); fragment++) {
                        copy(term, SegmentId.of(part, fragment), folder, copied);
                    }
                }
                folder.complete(manifest);
                return BackupSummary.of(manifest, copied);
            }
        } catch (IOException e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not write a backup to \"%s\": %s", path, e)
                    .causedBy(e);
        }
    }

    private static void copy(Term term, List<SegmentId> segments, BackupFolder folder, LongSummaryStatistics copied)
            throws IOException {
        Set<SegmentId> wanted = new LinkedHashSet<>();
        for (SegmentId segment : segments) {
            if (!folder.has(segment)) {
                wanted.add(segment);
            }
        }
        Queue<Peer> sources = new ArrayDeque<>(term.sources());
        while (!wanted.isEmpty()) {
            if (sources.isEmpty()) {
                throw SqlError.of(
                                SqlState.INSUFFICIENT_RESOURCES,
                                "no running node has segment %s",
                                wanted.iterator().next())
                        .hint("Start the workers that are down.");
            }
            // A source that fails is passed over like one that has nothing more.
            List<SegmentData> fetched =
                    Calls.await(term.call(sources.element(), new Request.FetchSegments(List.copyOf(wanted)))
                            .thenApply(Reply.Segments::segments)
                            .exceptionally(_ -> List.of()));
            if (fetched.isEmpty()) {
                sources.remove();
            }
            for (SegmentData segment : fetched) {
                folder.write(segment);
                wanted.remove(segment.id());
                copied.accept(segment.bytes());
            }
        }
    }
}
