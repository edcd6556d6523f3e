package dev.mart.server.session;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.plan.PlanNode;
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

/// Plans one session's queries by its settings.
final class Queries {
    /// A query that is ready to run, on any thread.
    record Planned(QueryPlan plan, Query query, Run context) {
        @CanIgnoreReturnValue
        QueryProfile run(Sink sink) {
            return prepare().run(sink);
        }

        /// Settles which of its transaction's writes the query reads: those made so far.
        Execution prepare() {
            Execution execution = context.transaction().prepare(context.snapshot(), query);
            context.cancellation().onCancel(execution::cancel);
            return execution;
        }
    }

    private final Planner planner;
    private final SessionSettings settings;
    private final Notices notices;

    Queries(Planner planner, SessionSettings settings, Notices notices) {
        this.planner = planner;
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
        return new Planned(plan, new Query(plan.root(), plan.parameters(), options, notices::warn), run);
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
