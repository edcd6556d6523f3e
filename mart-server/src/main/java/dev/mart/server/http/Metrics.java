package dev.mart.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.message.NodeStatus;
import dev.mart.server.cluster.Database;
import dev.mart.server.placement.NodeInfo;
import dev.mart.server.session.Sessions;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/// The metrics for Prometheus. The workers' are asked for at each scrape, so one target covers the cluster.
final class Metrics implements AutoCloseable {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Database database;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Metrics(Database database, Sessions sessions) {
        this.database = database;
        List.of(new JvmMemoryMetrics(), new JvmThreadMetrics(), new ProcessorMetrics(), new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        Gauge.builder("mart.ready", () -> database.isReady() ? 1 : 0)
                .description("Whether every fragment can be read")
                .register(registry);
        Gauge.builder("mart.sessions", sessions::count)
                .description("Open sessions")
                .register(registry);
        Gauge.builder("mart.running.statements", sessions.activity()::runningCount)
                .description("Statements in progress")
                .register(registry);
        Gauge.builder("mart.waiting.queries", sessions::waitingQueries)
                .description("Queries that wait for their turn")
                .register(registry);
        Timer finished = statements("finished");
        Timer failed = statements("failed");
        sessions.activity().onEnd(end -> (end.error() == null ? finished : failed).record(end.duration()));
    }

    ApiResponse scrape() {
        // A registry for each scrape, since workers come and go.
        PrometheusMeterRegistry workers = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            database.membership().nodes().forEach(node -> describe(node, workers));
            return new ApiResponse(
                    HttpResponseStatus.OK,
                    "text/plain; version=0.0.4; charset=utf-8",
                    (registry.scrape() + workers.scrape()).getBytes(UTF_8));
        } finally {
            workers.close();
        }
    }

    private Timer statements(String outcome) {
        return Timer.builder("mart.statements")
                .description("Statements that have ended")
                .tag("outcome", outcome)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    private static void describe(NodeInfo node, PrometheusMeterRegistry workers) {
        Tags tags = Tags.of("worker", node.id().toString(), "address", node.address());
        ObjLongConsumer<String> gauge = (name, value) ->
                Gauge.builder("mart.worker." + name, () -> value).tags(tags).register(workers);
        // A counter holds its object weakly, so the object is the registry itself.
        ObjLongConsumer<String> counter =
                (name, value) -> FunctionCounter.builder("mart.worker." + name, workers, _ -> value)
                        .tags(tags)
                        .register(workers);
        gauge.accept("live", node.live() ? 1 : 0);
        gauge.accept("fragments", node.fragments());
        gauge.accept("target.fragments", node.targetFragments());
        NodeStatus status = node.status();
        if (status != null) {
            gauge.accept("stored.bytes", status.storedBytes());
            gauge.accept("free.disk.bytes", status.freeDiskBytes());
            gauge.accept("query.memory.bytes", status.queryMemoryBytes());
            gauge.accept("running.queries", status.runningQueries());
            counter.accept("queries", status.queriesRun());
            counter.accept("sent.bytes", status.sentBytes());
            counter.accept("sent.rows", status.sentRows());
            counter.accept("dimension.pulls", status.dimensionPulls());
            counter.accept("fetched.segments", status.fetchedSegments());
            counter.accept("repaired.segments", status.repairedSegments());
        }
    }

    @Override
    public void close() {
        registry.close();
    }
}
