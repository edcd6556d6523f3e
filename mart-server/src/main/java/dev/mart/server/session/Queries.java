package dev.mart.server.session;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Scan;
import dev.mart.engine.flow.Sink;
import dev.mart.server.planner.Planner;
import dev.mart.server.planner.PlannerSettings;
import dev.mart.server.planner.QueryPlan;
import dev.mart.server.scheduler.Execution;
import dev.mart.server.scheduler.Query;
import dev.mart.server.scheduler.QueryProfile;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Plans one session's queries by its settings.
final class Queries {
    /// A query that is ready to run, on any thread.
    record Planned(QueryPlan plan, Query query, Run context, Supplier<QueryQueue.@Nullable Place> turn) {
        @CanIgnoreReturnValue
        QueryProfile run(Sink sink) {
            try (QueryQueue.Place _ = turn.get()) {
                return prepare().run(sink);
            }
        }

        /// Readies it to run later, for a client. Its place in the queue is given up at the first rows, as the
        /// client sets the pace from then on, and may hold a cursor open while it runs other queries.
        Consumer<Sink> forClient() {
            Execution execution = prepare();
            return client -> {
                try (QueryQueue.Place place = turn.get()) {
                    execution.run(batch -> {
                        if (place != null && batch.size() > 0) {
                            place.giveUp();
                        }
                        return client.accept(batch);
                    });
                }
            };
        }

        /// Settles which of its transaction's writes the query reads: those made so far.
        Execution prepare() {
            Execution execution = context.transaction().prepare(context.snapshot(), query);
            context.cancellation().onCancel(execution::cancel);
            return execution;
        }
    }

    private final Planner planner;
    private final QueryQueue queue;
    private final SessionSettings settings;
    private final Notices notices;

    Queries(Planner planner, QueryQueue queue, SessionSettings settings, Notices notices) {
        this.planner = planner;
        this.queue = queue;
        this.settings = settings;
        this.notices = notices;
    }

    Planned plan(PlanNode logical, Run run) {
        QueryPlan plan = planner.plan(
                logical,
                run.parameters(),
                run.catalog(),
                new PlannerSettings(settings.get(Settings.JOIN_BROADCAST_MAXROW)));
        QueryOptions options = new QueryOptions(
                settings.isGiven(Settings.JOIN_GRID_MAXROW)
                        ? settings.get(Settings.JOIN_GRID_MAXROW)
                        : QueryOptions.JOIN_MAX_ROWS_UNSET,
                settings.get(Settings.QUERY_MEMORY_LIMIT),
                Math.toIntExact(settings.get(Settings.BATCH_ROWS)));
        String user = settings.get(Settings.SESSION_AUTHORIZATION);
        // A query that reads no table never waits, so that a full queue can still be looked into and cleared.
        boolean waits = Plans.nodes(plan.root()).anyMatch(Scan.class::isInstance);
        return new Planned(
                plan,
                new Query(plan.root(), plan.parameters(), options, notices::warn),
                run,
                () -> waits ? queue.enter(user, run.cancellation()) : null);
    }

    List<String> explain(PlanNode logical, Run run) {
        return planner.explain(plan(logical, run).plan(), run.catalog());
    }

    /// Runs the query into `sink`, and explains it with what each operator did.
    List<String> analyze(PlanNode logical, Run run, Sink sink) {
        long start = System.nanoTime();
        Planned query = plan(logical, run);
        long planned = System.nanoTime();
        QueryProfile profile = query.run(sink);
        long finished = System.nanoTime();
        return ImmutableList.<String>builder()
                .addAll(planner.explain(query.plan(), run.catalog(), profile::of))
                .add(timing("Planning", planned - start), timing("Execution", finished - planned))
                .build();
    }

    private static String timing(String phase, long nanos) {
        return String.format(Locale.ROOT, "%s Time: %.3f ms", phase, nanos / 1e6);
    }
}
