package dev.mart.cli.harness;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/// One server of a cluster as a child process, which can be killed and started again on the same folder and port.
public final class NodeProcess implements AutoCloseable {
    /// Many JVMs share the machine, and none lives long enough to repay the optimising compiler.
    private static final Map<String, String> SMALL_JVM =
            Map.of("MART_MEMORY", "768m", "MART_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");

    private final Path launcher;
    private final Map<String, String> variables;
    private final Path data;
    private final Object[] arguments;
    private final StringBuilder earlierOutput = new StringBuilder();
    private MartProcess process;

    /// Starts `mart command --data data flags...`, without waiting for it.
    public NodeProcess(Path launcher, Map<String, String> variables, String command, Path data, Object... flags)
            throws IOException {
        this.launcher = launcher;
        this.variables = ImmutableMap.<String, String>builder()
                .putAll(SMALL_JVM)
                .putAll(variables)
                .buildKeepingLast();
        this.data = data;
        arguments = Stream.concat(Stream.of(command, "--data", data), Stream.of(flags))
                .toArray();
        process = new MartProcess(launcher, this.variables, arguments);
    }

    public Path data() {
        return data;
    }

    public synchronized MartProcess process() {
        return process;
    }

    /// Kills the process if it runs, and starts another without waiting for it.
    public synchronized void restart() throws IOException {
        process.close();
        earlierOutput.append(process.output()).append("\n-- restarted\n");
        process = new MartProcess(launcher, variables, arguments);
    }

    /// What this node has printed in all its lives.
    public synchronized String output() {
        return earlierOutput + process.output();
    }

    /// Sends SIGKILL.
    @Override
    public void close() {
        process().close();
    }

    @Override
    public String toString() {
        return String.valueOf(data.getFileName());
    }
}
