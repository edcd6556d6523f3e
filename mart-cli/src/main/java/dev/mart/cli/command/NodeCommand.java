package dev.mart.cli.command;

import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.AdminClient.Node;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.client.QueryResult.Heading;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `mart node`.
@Command(
        name = "node",
        description = {"List, add and remove workers.", "Reads PGHOST, MART_HTTP_PORT, PGUSER and PGPASSWORD."})
public final class NodeCommand {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final String WAIT = "Show progress, and return when the data has moved.";
    private static final List<Heading> HEADINGS = List.of(
            new Heading("id", Oid.TEXT),
            new Heading("address", Oid.TEXT),
            new Heading("state", Oid.TEXT),
            new Heading("fragments", Oid.INT4),
            new Heading("target", Oid.INT4),
            new Heading("stored MB", Oid.INT8),
            new Heading("problem", Oid.TEXT));

    @Spec
    CommandSpec spec;

    @Command(name = "list", description = "Show the workers, and those that wait to be added.")
    void list() throws IOException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Node node : admin().nodes()) {
            rows.add(Arrays.asList(
                    node.id(),
                    node.address(),
                    node.state(),
                    Integer.toString(node.fragments()),
                    Integer.toString(node.targetFragments()),
                    node.live() ? Long.toString(node.storedBytes() >> 20) : "",
                    !node.live() && node.problem().isEmpty() ? "down" : node.problem()));
        }
        new QueryResult(HEADINGS, rows).aligned().forEach(out()::println);
    }

    @Command(name = "add", description = "Give a running worker the dimensions and its share of the fragments.")
    void add(
            @Parameters(paramLabel = "HOST:PORT") String address,
            @Option(names = "--wait", description = WAIT) boolean wait)
            throws IOException, InterruptedException {
        follow(admin().add(address), wait, Node::isSettled);
    }

    @Command(name = "remove", description = "Move a worker's fragments to the others, and take it out of the cluster.")
    void remove(
            @Parameters(paramLabel = "ID|HOST:PORT") String worker,
            @Option(names = "--wait", description = WAIT) boolean wait)
            throws IOException, InterruptedException {
        follow(admin().remove(worker), wait, node -> !node.state().equals("draining"));
    }

    /// Prints the worker's state, and with `wait` each change of it until it is `done` or has left.
    private void follow(Node worker, boolean wait, Predicate<Node> done) throws IOException, InterruptedException {
        String shown = "";
        Optional<Node> now = Optional.of(worker);
        while (true) {
            String progress = now.filter(node -> !node.state().equals("waiting"))
                    .map(node -> "is %s, with %d fragments of a target of %d%s"
                            .formatted(
                                    node.state(),
                                    node.fragments(),
                                    node.targetFragments(),
                                    node.problem().isEmpty() ? "" : ", but " + node.problem()))
                    .orElse("is not in the cluster, and can be stopped");
            if (!progress.equals(shown)) {
                out().printf("Worker %s %s.%n", worker.address(), progress);
                shown = progress;
            }
            if (!wait || now.isEmpty() || done.test(now.get())) {
                return;
            }
            Thread.sleep(POLL_INTERVAL);
            now = admin().nodes().stream()
                    .filter(node -> node.id().equals(worker.id()))
                    .findAny();
        }
    }

    private static AdminClient admin() throws IOException {
        return new AdminClient(ClientSettings.from(System.getenv()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
