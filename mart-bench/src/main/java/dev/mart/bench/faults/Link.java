package dev.mart.bench.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;

/// A relay between two loopback ports that can be cut. As on a cut cable nothing is refused or reset: bytes just stop
/// arriving until it is mended.
final class Link implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final int targetPort;
    private volatile CompletableFuture<Boolean> whole = CompletableFuture.completedFuture(true);

    Link(int targetPort) throws IOException {
        this.targetPort = targetPort;
        Thread.startVirtualThread(this::accept);
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    void cut() {
        whole = new CompletableFuture<>();
    }

    void mend() {
        whole.complete(true);
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> relay(client));
            }
        } catch (IOException _) {
            // The link was closed.
        }
    }

    private void relay(Socket client) {
        whole.join();
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            Thread.startVirtualThread(() -> pump(server, client));
            pump(client, server);
        } catch (IOException _) {
            // The target is down, which its client sees as a closed connection.
        }
    }

    private void pump(Socket from, Socket to) {
        try (to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            while (true) {
                int length = from.getInputStream().read(buffer);
                whole.join();
                if (length < 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException _) {
            // One end has gone, and closing the other passes that on.
        }
    }

    @Override
    public void close() throws IOException {
        mend();
        listener.close();
    }
}
