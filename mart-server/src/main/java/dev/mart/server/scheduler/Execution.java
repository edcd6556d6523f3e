package dev.mart.server.scheduler;

import com.google.common.collect.Sets;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.TableVersion;
import dev.mart.common.plan.Scan;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One run of a query. If it loses a worker before it has given any row, it starts again on the other replicas, at
/// the same catalog version.
public final class Execution {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
    /// The failures of one node, which another replica may not share.
    private static final Set<SqlState> NODE_FAULTS = Sets.immutableEnumSet(
            SqlState.CONNECTION_FAILURE,
            SqlState.SYSTEM_ERROR,
            SqlState.IO_ERROR,
            SqlState.DISK_FULL,
            SqlState.DATA_CORRUPTED);
    private static final int MAX_ATTEMPTS = 5;

    private final Scheduler scheduler;
    private final Query query;
    private final PreparedPlan plan;
    private final JoinRowLimit joinLimit;
    /// The fragments to read. An [Assignment] knows them by their places here.
    private final List<Integer> fragments;
    private final List<TableVersion> tables = new ArrayList<>();
    private final List<TableVersion> dimensions = new ArrayList<>();
    private final Cancellation cancellation = new Cancellation();
    private final Set<UUID> unreachable = new HashSet<>();
    private final Set<UUID> faulty = new HashSet<>();

    Execution(Scheduler scheduler, Catalog catalog, Query query, PreparedPlan plan) {
        this.scheduler = scheduler;
        this.query = query;
        this.plan = plan;
        joinLimit = new JoinRowLimit(plan, query.options());
        for (Scan scan : plan.scans()) {
            TableVersion table = TableVersion.of(catalog.table(scan.table())
                    .orElseThrow(() ->
                            SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", scan.tableName())));
            tables.add(table);
            if (scan.dimension()) {
                dimensions.add(table);
            }
        }
        fragments = plan.staged().needsWorkers()
                ? NeededFragments.of(
                        plan,
                        catalog,
                        query.parameters(),
                        scheduler.topology.get().owners().size())
                : List.of();
    }

    /// Gives all rows to `sink`, from one thread at a time, then finishes it.
    public QueryProfile run(Sink sink) {
        Topology topology = scheduler.topology.get();
        Assignment assignment = assign(topology);
        for (int attempts = 1; ; attempts++) {
            cancellation.check();
            Attempt attempt = new Attempt(scheduler.node, requestFor(topology, assignment), plan.staged(), joinLimit);
            ResultSink result = new ResultSink(sink);
            Map<UUID, Integer> fragmentsByWorker = assignment.fragmentsByWorker();
            List<OperatorProfile> profiles;
            try {
                profiles = run(attempt, fragmentsByWorker, result);
            } catch (SqlError failure) {
                if (attempt.brokeJoinLimit(failure)) {
                    warn(failure);
                }
                blame(attempt, failure);
                if (!NODE_FAULTS.contains(failure.state())) {
                    throw failure;
                }
                cancellation.check();
                SqlError explained = explain(failure, topology, assignment);
                topology = scheduler.topology.get();
                Assignment next = assign(topology);
                boolean hopeful = failure.state() == SqlState.CONNECTION_FAILURE || !next.equals(assignment);
                if (result.isReleased() || attempts == MAX_ATTEMPTS || !hopeful) {
                    throw explained;
                }
                LOG.info("Running a query again, because {}", failure.getMessage());
                assignment = next;
                continue;
            }
            result.end();
            return new QueryProfile(plan.nodes(), profiles, fragmentsByWorker, attempts);
        }
    }

    /// Makes [#run] fail with `reason`, now or when it is called. Any thread may cancel.
    public void cancel(SqlError reason) {
        cancellation.cancel(reason);
    }

    private List<OperatorProfile> run(Attempt attempt, Map<UUID, Integer> fragmentsByWorker, Sink sink) {
        cancellation.onCancel(attempt::cancel);
        scheduler.knowledge.beginReading(fragmentsByWorker);
        if (joinLimit.applies()) {
            scheduler.watched.add(attempt);
        }
        try {
            return attempt.run(sink);
        } finally {
            scheduler.watched.remove(attempt);
            scheduler.knowledge.endReading(fragmentsByWorker);
        }
    }

    private Assignment assign(Topology topology) {
        if (!plan.staged().needsWorkers()) {
            return Assignment.NONE;
        }
        WorkerKnowledge knowledge = scheduler.knowledge;
        List<Peer> workers = usableWorkers(topology);
        knowledge.checkSuspects(topology.liveWorkers());
        boolean hasChoice = topology.owners().stream().anyMatch(owners -> owners.size() > 1);
        Set<UUID> holders = hasChoice && !dimensions.isEmpty() ? knowledge.holders(workers, dimensions) : Set.of();
        // With no worker at all, the naming node can still read tables that are empty.
        List<UUID> candidates = workers.isEmpty()
                ? List.of(scheduler.self.id())
                : workers.stream().map(Peer::id).toList();
        return Assignment.choose(
                fragments.stream().map(topology.owners()::get).toList(),
                candidates,
                List.of(worker -> !faulty.contains(worker) && !knowledge.isSuspect(worker), holders::contains),
                knowledge::fragmentsBeingRead);
    }

    private List<Peer> usableWorkers(Topology topology) {
        Set<UUID> suspects = scheduler.knowledge.suspects();
        return topology.liveWorkers().stream()
                .filter(worker -> !unreachable.contains(worker.id()))
                // Missing segments are sought in this order.
                .sorted(Comparator.comparing(worker -> suspects.contains(worker.id())))
                .toList();
    }

    private Request.RunQuery requestFor(Topology topology, Assignment assignment) {
        List<Peer> nodes = new ArrayList<>(List.of(scheduler.self));
        nodes.addAll(usableWorkers(topology));
        List<UUID> ids = nodes.stream().map(Peer::id).toList();
        List<Integer> readers = new ArrayList<>(
                Collections.nCopies(fragments.isEmpty() ? 0 : topology.owners().size(), Request.RunQuery.UNREAD));
        for (int i = 0; i < fragments.size(); i++) {
            readers.set(fragments.get(i), ids.indexOf(assignment.readers().get(i)));
        }
        return new Request.RunQuery(
                topology.leader(),
                UUID.randomUUID(),
                plan.staged().needsWorkers() ? plan.staged().encoded() : new byte[0],
                query.parameters(),
                query.options(),
                tables,
                nodes,
                readers);
    }

    private void blame(Attempt attempt, SqlError failure) {
        unreachable.addAll(attempt.unreachable());
        attempt.unreachable().forEach(scheduler.knowledge::suspect);
        // A worker that could not reach a dead one is not at fault itself.
        if (attempt.unreachable().isEmpty()) {
            attempt.reporterOf(failure).ifPresent(faulty::add);
        }
    }

    private SqlError explain(SqlError failure, Topology topology, Assignment assignment) {
        if (failure.state() == SqlState.CONNECTION_FAILURE) {
            // To a client, 08006 would mean that its own connection is broken.
            return SqlError.of(SqlState.SYSTEM_ERROR, "the query lost a node: %s", failure.getMessage())
                    .hint("Run the statement again.")
                    .causedBy(failure);
        }
        if (failure.state() != SqlState.SYSTEM_ERROR) {
            return failure;
        }
        // The segment may be with a fragment's owners, or with a worker that once stood in for them.
        List<Peer> usable = usableWorkers(topology);
        Set<UUID> orphanOwners = assignment.orphans().stream()
                .flatMap(orphan -> topology.owners().get(fragments.get(orphan)).stream())
                .collect(Collectors.toSet());
        List<String> needed = topology.workers().stream()
                .filter(worker ->
                        !usable.contains(worker) && (orphanOwners.isEmpty() || orphanOwners.contains(worker.id())))
                .map(Peer::toString)
                .toList();
        return needed.isEmpty()
                ? failure
                : SqlError.of(
                                SqlState.SYSTEM_ERROR,
                                "the query needs data that is only on workers that cannot be reached: %s",
                                String.join(", ", needed))
                        .detail(failure.getMessage())
                        .hint("Start these workers again.")
                        .causedBy(failure);
    }

    private void warn(SqlError breach) {
        LOG.warn("Stopped a query: {}", breach.getMessage());
        query.warnings().accept(SqlError.of(SqlState.WARNING, "stopping the query: %s", breach.getMessage()));
    }
}
