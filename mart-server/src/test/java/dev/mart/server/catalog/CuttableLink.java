package dev.mart.server.catalog;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A TCP relay to a local port that can lose what passes through it.
final class CuttableLink implements AutoCloseable {
    enum Loss {
        REQUEST,
        REPLY
    }

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final int target;
    private volatile @Nullable Loss planned;
    private volatile String marker = "";
    private volatile Runnable afterLoss = () -> {};
    private volatile boolean fired;

    CuttableLink(int target) throws IOException {
        this.target = target;
        Thread.ofVirtual().start(this::acceptAll);
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /// Loses the next request that contains `marker`, or its reply, runs `afterLoss` and cuts the connection.
    void lose(Loss loss, String marker, Runnable afterLoss) {
        this.marker = marker;
        this.afterLoss = afterLoss;
        planned = loss;
    }

    boolean fired() {
        return fired;
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                AtomicBoolean loseReply = new AtomicBoolean();
                relay(client, server, request -> {
                    Loss loss = request.contains(marker) ? planned : null;
                    if (loss != null) {
                        planned = null;
                        loseReply.set(loss == Loss.REPLY);
                    }
                    return loss == Loss.REQUEST;
                });
                relay(server, client, _ -> loseReply.get());
            }
        } catch (IOException _) {
            // The link was closed.
        }
    }

    private void relay(Socket from, Socket to, Predicate<String> isLost) {
        Thread.ofVirtual().start(() -> {
            try (from;
                    to) {
                byte[] buffer = new byte[1 << 16];
                for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                    if (isLost.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                        fired = true;
                        afterLoss.run();
                        return;
                    }
                    to.getOutputStream().write(buffer, 0, length);
                }
            } catch (IOException _) {
                // The other direction cut the connection.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
