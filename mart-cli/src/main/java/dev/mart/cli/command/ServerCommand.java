package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.io.IOException;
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

    /// Starts the server, hands it to `resources` and returns, once it is ready, the line that says so.
    abstract String start(Closer resources) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        Closer resources = Closer.create();
        String ready = start(resources);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(resources), "shutdown"));
        spec.commandLine().getOut().println(ready);
        Thread.currentThread().join();
        return 0;
    }

    private void stop(Closer resources) {
        try {
            resources.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spec.commandLine().getOut().println("Stopped.");
    }

    final InetSocketAddress address(int port) {
        checkArgument(port >= 0 && port <= 0xFFFF, "%s is not a port: it must be from 0 to 65535", port);
        return new InetSocketAddress(listen, port);
    }

    final HostAndPort display(int port) {
        return HostAndPort.fromParts(InetAddresses.toAddrString(listen), port);
    }
}
