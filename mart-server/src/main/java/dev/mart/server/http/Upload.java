package dev.mart.server.http;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/// A body of any size, which stays in the socket until a route, with the user known, asks for it.
final class Upload {
    /// How many pieces, of at most 8 KB, may wait in memory.
    private static final int WINDOW = 128;

    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(60);
    private static final long MIN_FREE_BYTES = 1L << 30;

    private final HttpServerRequest request;
    private final Context eventLoop;
    private final Cancellation abandoned;

    /// An empty element follows the last piece.
    private final BlockingQueue<Optional<Buffer>> pieces = new LinkedBlockingQueue<>();

    Upload(HttpServerRequest request, Context eventLoop, Cancellation abandoned) {
        this.request = request;
        this.eventLoop = eventLoop;
        this.abandoned = abandoned;
    }

    /// On the event loop, before any of the body is handled.
    void hold() {
        request.pause().handler(piece -> pieces.add(Optional.of(piece))).endHandler(_ -> pieces.add(Optional.empty()));
        abandoned.onCancel(_ -> pieces.add(Optional.empty()));
    }

    /// On the event loop. A client that is refused early may not look at the answer until it has sent everything.
    void discardRest() {
        if (!request.isEnded()) {
            request.handler(_ -> {}).resume();
        }
    }

    void saveTo(Path file) throws IOException {
        FileStore disk = Files.getFileStore(file);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 64 << 10)) {
            for (long taken = 0; ; taken++) {
                if (taken % WINDOW == 0) {
                    checkRoom(disk);
                    eventLoop.runOnContext(_ -> request.fetch(WINDOW));
                }
                Optional<Buffer> piece = take();
                abandoned.check();
                if (piece.isEmpty()) {
                    return;
                }
                out.write(piece.get().getBytes());
            }
        }
    }

    private Optional<Buffer> take() throws InterruptedIOException {
        try {
            return Optional.ofNullable(pieces.poll(STALL_TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .orElseThrow(() -> new Problem(
                            HttpResponseStatus.REQUEST_TIMEOUT,
                            "no data came for " + STALL_TIMEOUT.toSeconds() + " s"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the server is stopping");
        }
    }

    private static void checkRoom(FileStore disk) throws IOException {
        if (disk.getUsableSpace() < MIN_FREE_BYTES) {
            throw SqlError.of(SqlState.DISK_FULL, "the upload would leave the naming node less than 1 GB of disk")
                    .hint("Use mart load, which keeps no copy on the server.");
        }
    }
}
