package dev.mart.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/// Finds and runs other programs.
public final class Programs {
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 12_000;
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(RandomGenerator.getDefault().nextInt(PORTS));

    private Programs() {}

    public static Optional<Path> onPath(String name) {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /// Runs a program to its end and gives all that it printed, or fails with that if its exit code is not zero.
    public static String run(ProcessBuilder program) throws IOException {
        Process process = program.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int exitCode = process.onExit().join().exitValue();
        if (exitCode != 0) {
            throw new IOException(String.join(" ", program.command()) + " ended with " + exitCode + ":\n" + output);
        }
        return output;
    }

    /// A loopback port that was free a moment ago, for a program that must know its port before it starts. It lies
    /// below the range from which systems number outgoing connections, so it stays free while the program restarts.
    public static int freePort() throws IOException {
        for (int attempt = 1; ; attempt++) {
            int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS;
            try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return port;
            } catch (BindException e) {
                if (attempt == PORTS) {
                    throw e;
                }
            }
        }
    }
}
