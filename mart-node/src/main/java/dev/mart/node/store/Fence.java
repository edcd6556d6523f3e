package dev.mart.node.store;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.FormatMethod;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Leadership;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/// Remembers the newest leader that a node has heard from, and refuses all that it has replaced.
///
/// The record is smaller than a sector and is overwritten in place, which works even on a full disk.
public final class Fence implements AutoCloseable {
    private static final String FILE = "leader";
    private static final int CONTENT_BYTES = 48;
    private static final Leadership NONE =
            new Leadership(new UUID(0, 0), Long.MIN_VALUE, new UUID(0, 0), Long.MIN_VALUE);

    private final DataFolder folder;
    /// Not a channel, which an interrupted caller would close.
    private final RandomAccessFile file;
    private volatile Leadership newest;

    public Fence(DataFolder folder) {
        this.folder = folder;
        try {
            if (!Files.exists(folder.resolve(FILE))) {
                folder.create(FILE, encode(NONE));
            }
            newest = decode(Files.readAllBytes(folder.resolve(FILE)));
            file = new RandomAccessFile(folder.resolve(FILE).toFile(), "rw");
        } catch (IOException e) {
            throw folder.failed(e);
        }
    }

    public Optional<UUID> cluster() {
        return newest.equals(NONE) ? Optional.empty() : Optional.of(newest.cluster());
    }

    /// Fails with 55000 if the node belongs to a cluster other than `cluster`.
    public void checkCluster(UUID cluster) {
        if (!cluster().orElse(cluster).equals(cluster)) {
            throw refusal(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "it belongs to cluster %s, not %s",
                            newest.cluster(),
                            cluster)
                    .hint("Point it at its own cluster's ZooKeeper, or give it an empty data folder.");
        }
    }

    /// Takes note of `leader`, or fails if it may not be obeyed: with 57P01 if it was replaced, else 55000.
    public void admit(Leadership leader) {
        Leadership known = newest;
        if (!leader.term().equals(known.term()) || leader.catalogVersion() > known.catalogVersion()) {
            advance(leader);
        }
    }

    private synchronized void advance(Leadership leader) {
        boolean elected = !leader.term().equals(newest.term());
        if (elected) {
            checkCluster(leader.cluster());
            if (leader.epoch() <= newest.epoch()) {
                // The client of a leader that was replaced should connect again, as it does after 57P01.
                throw refusal(
                        SqlState.ADMIN_SHUTDOWN,
                        "it follows a later leader, of epoch %d, than this one of epoch %d",
                        newest.epoch(),
                        leader.epoch());
            }
            if (leader.catalogVersion() < newest.catalogVersion()) {
                throw refusal(
                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                "it has seen catalog version %d, but the leader knows only %d",
                                newest.catalogVersion(),
                                leader.catalogVersion())
                        .hint("ZooKeeper has lost commits. Bring back its newest data.");
            }
        } else if (leader.catalogVersion() <= newest.catalogVersion()) {
            return;
        }
        try {
            file.seek(0);
            file.write(encode(leader));
            if (elected) {
                file.getFD().sync();
            }
        } catch (IOException e) {
            throw folder.failed(e);
        }
        newest = leader;
    }

    @FormatMethod
    private SqlError refusal(SqlState state, String reason, Object... arguments) {
        return SqlError.of(state, "node %s refuses: %s", folder.id(), String.format(Locale.ROOT, reason, arguments));
    }

    private static byte[] encode(Leadership leader) {
        byte[] bytes = new byte[CONTENT_BYTES + Integer.BYTES];
        ByteBuffer.wrap(bytes)
                .putLong(leader.cluster().getMostSignificantBits())
                .putLong(leader.cluster().getLeastSignificantBits())
                .putLong(leader.epoch())
                .putLong(leader.term().getMostSignificantBits())
                .putLong(leader.term().getLeastSignificantBits())
                .putLong(leader.catalogVersion())
                .putInt(checksum(bytes));
        return bytes;
    }

    private Leadership decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (bytes.length != CONTENT_BYTES + Integer.BYTES || in.getInt(CONTENT_BYTES) != checksum(bytes)) {
            throw folder.damaged(FILE);
        }
        return new Leadership(
                new UUID(in.getLong(), in.getLong()), in.getLong(), new UUID(in.getLong(), in.getLong()), in.getLong());
    }

    private static int checksum(byte[] bytes) {
        return Hashing.crc32c().hashBytes(bytes, 0, CONTENT_BYTES).asInt();
    }

    @Override
    public synchronized void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw folder.failed(e);
        }
    }
}
