package dev.mart.cli.harness;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A `mart` command running as a child process. It sees no `MART_` or `PG` variable but those given.
public final class MartProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Pattern HEAP_TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)$");

    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        // No server outlives an interrupted test or benchmark.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final Process process;
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    public MartProcess(Path launcher, Map<String, String> variables, Object... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher), Stream.of(arguments))
                .map(String::valueOf)
                .toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("MART_") || name.startsWith("PG"));
        builder.environment().putAll(variables);
        process = builder.redirectErrorStream(true).start();
        RUNNING.add(process);
        Thread.ofPlatform().daemon().start(this::readOutput);
    }

    private void readOutput() {
        try {
            process.inputReader(UTF_8).lines().forEach(line -> {
                lines.add(line);
                if (line.contains(" is ready")) {
                    ready.complete(true);
                }
            });
        } finally {
            ready.complete(false);
            exitCode.complete(process.onExit().join().exitValue());
            RUNNING.remove(process);
        }
    }

    /// Waits for the line by which a server says that it is ready.
    public void awaitReady() {
        checkState(await(ready), "mart ended before it was ready:\n%s", output());
    }

    /// The port that a ready server named for SQL.
    public int sqlPort() {
        return portAfter("postgresql://");
    }

    public int httpPort() {
        return portAfter("https?://");
    }

    private int portAfter(String scheme) {
        awaitReady();
        Matcher url =
                Pattern.compile(" is ready.*" + scheme + "[^/,\\s]*:(\\d+)").matcher(output());
        checkState(url.find(), "mart named no %s address:\n%s", scheme, output());
        return Integer.parseInt(url.group(1));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public int awaitExit() {
        return await(exitCode);
    }

    /// All that the process has printed so far, on both its streams.
    public String output() {
        return String.join("\n", lines);
    }

    /// The most memory that the process has had resident, where Linux's /proc tells it.
    public Optional<Long> peakResidentBytes() throws IOException {
        return statusBytes("VmHWM");
    }

    public Optional<Long> residentBytes() throws IOException {
        return statusBytes("VmRSS");
    }

    /// What is left of the heap after a full collection, which this brings about.
    public long liveHeapBytes() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        String histogram =
                Programs.run(new ProcessBuilder(jcmd.toString(), Long.toString(process.pid()), "GC.class_histogram"));
        Matcher total = HEAP_TOTAL.matcher(histogram);
        checkState(total.find(), "jcmd gave no total:\n%s", histogram);
        return Long.parseLong(total.group(1));
    }

    private Optional<Long> statusBytes(String field) throws IOException {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        try {
            Matcher size = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(Files.readString(status));
            return size.find() ? Optional.of(Long.parseLong(size.group(1)) << 10) : Optional.empty();
        } catch (IOException e) {
            if (Files.exists(status) && process.isAlive()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /// Freezes the process, as a long stall would, until [#resume].
    public void pause() throws IOException {
        signal("STOP");
    }

    public void resume() throws IOException {
        signal("CONT");
    }

    /// Keeps all the process's threads, and those that they start, on one core.
    public void pinTo(int core) throws IOException {
        Programs.run(new ProcessBuilder(
                "taskset", "--all-tasks", "--cpu-list", "--pid", Integer.toString(core), Long.toString(process.pid())));
    }

    private void signal(String name) throws IOException {
        Programs.run(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()));
    }

    /// Sends SIGTERM and gives the exit code.
    public int terminate() {
        // Process.destroy would also close the pipe, and lose the last lines.
        process.toHandle().destroy();
        return awaitExit();
    }

    /// Sends SIGKILL, unless the process has ended.
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    private <T> T await(CompletableFuture<T> event) {
        try {
            return Uninterruptibles.getUninterruptibly(event, PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IllegalStateException("gave up waiting for mart:\n" + output(), e);
        }
    }
}
