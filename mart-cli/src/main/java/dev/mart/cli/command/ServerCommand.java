package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.mart.common.rpc.TlsOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// A command that serves in the foreground until SIGTERM or Ctrl-C, and then closes what it started.
abstract class ServerCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            order = 100,
            description = "The address to bind. Default: 127.0.0.1.")
    InetAddress listen = InetAddresses.forString("127.0.0.1");

    @Option(
            names = "--tls",
            paramLabel = "auto|always|off",
            order = 110,
            description = "When to encrypt; the same on every process. Default: auto, which is all but loopback.")
    TlsOptions.Mode tls = TlsOptions.Mode.AUTO;

    /// Starts the server, hands it to `resources` and returns, once it is ready, the line that says so.
    abstract String start(Closer resources) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        Closer resources = Closer.create();
        serveUntilStopped(resources, start(resources), spec.commandLine().getOut());
        return 0;
    }

    /// Prints `ready` and does not return: the process ends on a signal, once `resources` are closed.
    static void serveUntilStopped(Closer resources, String ready, PrintWriter out) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(resources, out), "shutdown"));
        out.println(ready);
        Thread.currentThread().join();
    }

    private static void stop(Closer resources, PrintWriter out) {
        try {
            resources.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.println("Stopped.");
    }

    final InetSocketAddress address(int port) {
        checkArgument(port >= 0 && port <= 0xFFFF, "%s is not a port: it must be from 0 to 65535", port);
        return new InetSocketAddress(listen, port);
    }

    final HostAndPort display(int port) {
        return HostAndPort.fromParts(InetAddresses.toAddrString(listen), port);
    }
}
