package dev.mart.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.Network;
import dev.mart.common.rpc.RpcClient;
import dev.mart.engine.segment.Segments;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerTest {
    private final Path root;
    private final Leadership leader = Leadership.begin(UUID.randomUUID(), 5, 100);
    private final List<Worker> started = new ArrayList<>();

    @AutoClose
    private final RpcClient client = new RpcClient(new Network(new ClusterSecret("test")));

    WorkerTest(@TempDir Path root) {
        this.root = root;
    }

    @AfterEach
    void closeWorkers() {
        started.forEach(Worker::close);
    }

    @Test
    void aWorkerIsTheIdInItsFolderAndStartsWithAnEmptySpillFolder() throws IOException {
        Worker first = start("a");
        Files.writeString(first.spillFolder().resolve("left.spill"), "rows");
        assertRefused(SqlState.OBJECT_IN_USE, "in use", () -> start("a"));
        first.close();

        Worker second = start("a");
        assertThat(second.id()).isEqualTo(first.id());
        assertThat(second.spillFolder()).isEmptyDirectory();
    }

    @Test
    void theFolderFormatIsPinnedAndANewerOneIsLeftAlone() throws IOException {
        Worker worker = start("a");
        call(worker, new Request.Announce(new Leadership(new UUID(1, 2), 3, new UUID(4, 5), 6)));
        worker.close();
        Path identity = root.resolve("a/node.properties");
        assertThat(identity).hasContent("format=1\nid=" + worker.id() + "\n");
        byte[] content = ByteBuffer.allocate(48)
                .putLong(1)
                .putLong(2)
                .putLong(3)
                .putLong(4)
                .putLong(5)
                .putLong(6)
                .array();
        assertThat(Files.readAllBytes(root.resolve("a/leader")))
                .isEqualTo(Bytes.concat(
                        content,
                        Ints.toByteArray(com.google.common.hash.Hashing.crc32c()
                                .hashBytes(content)
                                .asInt())));

        Files.writeString(identity, "format=2\n");
        assertRefused(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "has format 2", () -> start("a"));
        assertThat(identity).hasContent("format=2");
    }

    @Test
    void nothingIsDeletedForAnotherClusterAnOlderLeaderOrARolledBackZooKeeper() {
        SegmentData segment = TestSegments.of(TestSegments.SMALL);
        Worker before = start("a");
        call(before, new Request.StoreSegments(leader, List.of(segment)));
        call(before, new Request.Announce(leader.at(200)));
        before.close();
        assertRefused(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "belongs to cluster",
                () -> Worker.start(options("a"), UUID.randomUUID()));
        Worker worker = start("a");

        Map.of(
                        Leadership.begin(UUID.randomUUID(), 6, 200),
                        "belongs to cluster",
                        Leadership.begin(leader.cluster(), 4, 200),
                        "later leader",
                        Leadership.begin(leader.cluster(), 5, 200),
                        "later leader",
                        Leadership.begin(leader.cluster(), 6, 199),
                        "has seen catalog version 200")
                .forEach((doubtful, reason) -> assertRefused(
                        reason.equals("later leader")
                                ? SqlState.ADMIN_SHUTDOWN
                                : SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                        reason,
                        () -> call(worker, new Request.DeleteSegments(doubtful, List.of(segment.id())))));
        assertThat(call(worker, new Request.ListSegments(leader)).ids()).containsExactly(segment.id());

        Leadership successor = Leadership.begin(leader.cluster(), 6, 200);
        call(worker, new Request.DeleteSegments(successor, List.of(segment.id())));
        assertThat(call(worker, new Request.ListSegments(successor)).ids()).isEmpty();
        assertRefused(
                SqlState.ADMIN_SHUTDOWN, "later leader", () -> call(worker, new Request.Announce(leader.at(300))));
    }

    @Test
    void aSegmentThatFailsItsChecksumIsNotStored() {
        Worker worker = start("a");
        SegmentData damaged = TestSegments.of(TestSegments.SMALL);
        damaged.blocks().getLast()[5] ^= 1;

        assertRefused(
                SqlState.DATA_CORRUPTED,
                "checksum",
                () -> call(worker, new Request.StoreSegments(leader, List.of(TestSegments.of(1), damaged))));
        assertThat(call(worker, new Request.ListSegments(leader)).ids()).isEmpty();
    }

    @Test
    void missingSegmentsComeFromWhicheverSourceHasThemOverSeveralMessages() {
        Worker dead = start("dead");
        Worker some = start("some");
        Worker others = start("others");
        Worker target = start("target");
        dead.close();
        List<SegmentData> large = IntStream.range(0, 20)
                .mapToObj(_ -> TestSegments.of(Segments.MAX_ROWS))
                .toList();
        SegmentData small = TestSegments.of(TestSegments.SMALL);
        call(some, new Request.StoreSegments(leader, large));
        call(others, new Request.StoreSegments(leader, List.of(small, large.getFirst())));
        SegmentId lost = new SegmentId(UUID.randomUUID(), 0, 0);
        List<SegmentId> ids = new ArrayList<>(List.of(lost, small.id()));
        large.forEach(segment -> ids.add(segment.id()));

        assertRefused(
                SqlState.SYSTEM_ERROR,
                "lacks segment " + lost,
                () -> call(
                        target,
                        new Request.EnsureSegments(leader, ids, List.of(peerOf(dead), peerOf(some), peerOf(others)))));

        assertThat(call(target, new Request.FindMissing(ids)).ids()).containsExactly(lost);
        assertThat(target.status().fetchedSegments()).isEqualTo(21);
        assertThat(others.status().servedSegmentBytes()).isEqualTo(small.bytes());
    }

    private Worker start(String name) {
        started.add(Worker.start(options(name)));
        return started.getLast();
    }

    private WorkerOptions options(String name) {
        return new WorkerOptions(
                root.resolve(name),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new ClusterSecret("test"),
                new NodeMemory(64 << 20));
    }

    private <R extends Reply> R call(Worker worker, Request<R> request) {
        return Calls.await(client.call(peerOf(worker), request));
    }

    private static Peer peerOf(Worker worker) {
        return new Peer(worker.id(), "127.0.0.1", worker.port());
    }

    private static void assertRefused(SqlState state, String reason, Runnable action) {
        SqlError error = assertThrows(SqlError.class, action::run);
        assertThat(error).hasMessageContaining(reason);
        assertThat(error.state()).isEqualTo(state);
    }
}
