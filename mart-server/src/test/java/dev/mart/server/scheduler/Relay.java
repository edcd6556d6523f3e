package dev.mart.server.scheduler;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.message.Peer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/// Stands between the other nodes and one worker, and can make it look paused: connections stay open, and nothing
/// moves.
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Peer target;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch running = new CountDownLatch(0);

    Relay(Peer target) throws IOException {
        this.target = target;
        Thread.ofPlatform().daemon().start(this::accept);
    }

    Peer peer() {
        return new Peer(target.id(), target.host(), listener.getLocalPort());
    }

    void pause() {
        running = new CountDownLatch(1);
    }

    void resume() {
        running.countDown();
    }

    private void accept() {
        try {
            while (true) {
                Socket caller = listener.accept();
                Socket worker = new Socket(InetAddress.getLoopbackAddress(), target.port());
                sockets.addAll(List.of(caller, worker));
                Thread.ofPlatform().daemon().start(() -> copy(caller, worker));
                Thread.ofPlatform().daemon().start(() -> copy(worker, caller));
            }
        } catch (IOException _) {
            // The relay was closed.
        }
    }

    private void copy(Socket from, Socket to) {
        try (from;
                to) {
            byte[] buffer = new byte[1 << 16];
            while (true) {
                int count = from.getInputStream().read(buffer);
                Uninterruptibles.awaitUninterruptibly(running);
                if (count < 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException _) {
            // One side closed, and now both are.
        }
    }

    @Override
    public void close() throws IOException {
        resume();
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
