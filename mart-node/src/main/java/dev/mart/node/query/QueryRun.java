package dev.mart.node.query;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Failure;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One node's share of one attempt at a query: a task for each stage that runs here. All start at once, and the
/// first failure cancels the rest.
public final class QueryRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QueryRun.class);

    private record SharedMatches(BitSet rows, int tasks) {}

    final Request.RunQuery request;
    final StagedPlan plan;
    final Mailbox mailbox;
    final QueryResources resources;
    final Participants participants;

    private final Runnable onClose;
    private final MemoryBudget memory;
    private final List<StageTask> tasks;
    private final List<Thread> threads = new ArrayList<>();
    private final Map<Integer, SharedMatches> matchesByJoin = new HashMap<>();

    QueryRun(Request.RunQuery request, StagedPlan plan, Mailbox mailbox, QueryResources resources, Runnable onClose) {
        this.request = request;
        this.plan = plan;
        this.mailbox = mailbox;
        this.resources = resources;
        this.onClose = onClose;
        participants = new Participants(request, resources.self(), resources.client());
        QueryOptions options = request.options();
        memory = options.memoryBytes() > 0
                ? resources.memory().child(options.memoryBytes())
                : resources.memory().child();
        var workspace = new Workspace(
                memory,
                Runtime.getRuntime().availableProcessors(),
                options.batchRows() > 0 ? options.batchRows() : Batch.TARGET_ROWS,
                resources.spillFolder(),
                mailbox.cancellation);
        tasks = plan.stages().stream()
                .filter(stage -> participants.of(stage.distributed()).contains(participants.self))
                .map(stage -> new StageTask(this, stage, workspace))
                .toList();
    }

    /// On the naming node: runs the last stage on this thread, and returns when that has given all its rows.
    public void run(Supplier<Sink> sinks) {
        startAllButFirst();
        tasks.getFirst().run(sinks);
    }

    /// On the naming node: takes the rows that came with a worker's report.
    public void deliver(Request.Deliver delivery) {
        var _ = mailbox.deliver(delivery).whenComplete((_, failure) -> {
            if (failure != null) {
                cancel(Calls.errorOf(failure));
            }
        });
    }

    public void cancel(SqlError reason) {
        mailbox.cancellation.cancel(reason);
    }

    /// What this node's tasks have done so far, for each plan node by its number.
    public List<OperatorProfile> profiles() {
        OperatorProfile[] profiles = new OperatorProfile[plan.nodes().size()];
        Arrays.fill(profiles, OperatorProfile.NONE);
        for (StageTask task : tasks) {
            task.profile(
                    (node, profile) -> profiles[plan.numberOf(node)] = profiles[plan.numberOf(node)].merge(profile));
        }
        return List.of(profiles);
    }

    /// On a worker: runs every task to its end, and closes.
    Reply.QueryReport runAndReport() {
        Failure failure = null;
        try (this) {
            startAllButFirst();
            runGuarded(tasks.getFirst());
            threads.forEach(Uninterruptibles::joinUninterruptibly);
            mailbox.cancellation.check();
        } catch (SqlError e) {
            failure = Failure.of(e);
            if (e.state() == SqlState.INTERNAL_ERROR) {
                LOG.error("A task failed", e);
            }
        }
        return new Reply.QueryReport(
                profiles(), failure == null ? tasks.getFirst().heldDelivery() : null, failure);
    }

    /// See [Request.ShareMatches].
    synchronized Reply.Matches mergeMatches(int join, byte[] bitmap) {
        SharedMatches shared = matchesByJoin.merge(join, new SharedMatches(BitSet.valueOf(bitmap), 1), (all, one) -> {
            all.rows().or(one.rows());
            return new SharedMatches(all.rows(), all.tasks() + 1);
        });
        return new Reply.Matches(
                shared.tasks() == participants.of(true).size() ? shared.rows().toByteArray() : null);
    }

    Source sharedRows(int id) {
        return tasks.stream().flatMap(task -> task.keeps(id).stream()).findAny().orElseThrow();
    }

    private void startAllButFirst() {
        for (StageTask task : tasks.subList(1, tasks.size())) {
            threads.add(Thread.startVirtualThread(() -> runGuarded(task)));
        }
    }

    private void runGuarded(StageTask task) {
        try {
            task.runIntoOutput();
        } catch (RuntimeException | Error e) {
            cancel(SqlError.from(e));
        }
    }

    /// Stops the tasks that still run, waits for them, and gives back all that they held.
    @Override
    public void close() {
        try (memory) {
            cancel(Queries.stopped());
            threads.forEach(Uninterruptibles::joinUninterruptibly);
            tasks.forEach(StageTask::close);
        } finally {
            onClose.run();
        }
    }
}
