package dev.mart.node.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.TableVersion;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Shared;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.exec.Task;
import dev.mart.engine.exec.TaskInputs;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.Dimension;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.spill.SharedRows;
import dev.mart.node.exchange.ExchangeReader;
import dev.mart.node.exchange.ExchangeWriter;
import dev.mart.node.exchange.Inbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One stage on one node: the engine's task, joined to this node's segments and to its exchanges.
final class StageTask implements TaskInputs, AutoCloseable {
    /// A small dimension is pulled from the naming node, which is sure to have it. For a larger one the workers
    /// are asked first, so that the naming node's link is not the limit.
    private static final int SMALL_DIMENSION_SEGMENTS = 4;

    private final QueryRun query;
    private final Stage stage;
    private final Cancellation cancellation;
    private final Task task;
    private final IdentityHashMap<Exchange, ExchangeReader> readers = new IdentityHashMap<>();
    private final @Nullable ExchangeWriter writer;
    private final @Nullable SharedRows kept;
    private final Set<TableVersion> dimensions = Collections.synchronizedSet(Sets.newIdentityHashSet());
    private Request.@Nullable Deliver heldDelivery;

    StageTask(QueryRun query, Stage stage, Workspace workspace) {
        this.query = query;
        this.stage = stage;
        cancellation = workspace.cancellation();
        for (PlanNode node : stage.nodes()) {
            if (node instanceof Exchange exchange) {
                readers.put(exchange, readerOf(exchange, workspace));
            }
        }
        writer = stage.output() instanceof Exchange exchange ? writerOf(exchange) : null;
        kept = stage.output() instanceof Shared ? new SharedRows(workspace) : null;
        task = new Task(this, query.request.parameters(), workspace);
    }

    void run(Supplier<Sink> sinks) {
        try {
            cancellation.check();
            task.run(stage.root(), sinks);
        } finally {
            // The senders of an exchange that was never read must not wait for it.
            readers.values().forEach(ExchangeReader::close);
        }
    }

    void runIntoOutput() {
        if (kept != null) {
            run(() -> kept);
            kept.end();
        } else {
            ExchangeWriter output = requireNonNull(writer);
            run(() -> output);
            output.end();
        }
    }

    /// The rows of the shared node with this id, if this is the task that makes them.
    Optional<Source> keeps(int id) {
        return stage.output() instanceof Shared shared && shared.id() == id
                ? Optional.ofNullable(kept)
                : Optional.empty();
    }

    /// The end of the output, if that is to travel with this node's report.
    Request.@Nullable Deliver heldDelivery() {
        return heldDelivery;
    }

    void profile(BiConsumer<PlanNode, OperatorProfile> profiles) {
        for (PlanNode node : stage.nodes()) {
            var profile = task.profile(node);
            long overflow = node instanceof Exchange exchange
                    ? requireNonNull(readers.get(exchange)).spilledBytes()
                    : 0;
            profiles.accept(
                    node, new OperatorProfile(profile.rows(), profile.nanos(), 0, profile.spilledBytes() + overflow));
        }
        if (writer != null) {
            profiles.accept(requireNonNull(stage.output()), new OperatorProfile(0, 0, writer.sentBytes(), 0));
        }
        if (kept != null) {
            profiles.accept(requireNonNull(stage.output()), new OperatorProfile(0, 0, 0, kept.spilledBytes()));
        }
    }

    @Override
    public List<List<Segment>> fragments(Scan scan) {
        TableVersion table = tableOf(scan);
        boolean withRowIds = scan.ordinals().contains(table.types().size());
        return Arrays.stream(query.participants.ownFragments())
                .mapToObj(fragment -> query.resources
                        .holdings()
                        .fragment(table, fragment, withRowIds, query.request.nodes(), cancellation))
                .toList();
    }

    @Override
    public Dimension dimension(Scan scan) {
        TableVersion table = tableOf(scan);
        dimensions.add(table);
        List<Peer> sources = new ArrayList<>(query.request.nodes());
        if (table.segments(0).size() > SMALL_DIMENSION_SEGMENTS) {
            sources.add(sources.remove(Request.RunQuery.NAMING_NODE));
        }
        return query.resources.holdings().dimension(table, sources, cancellation);
    }

    @Override
    public AlignedColumns alignedColumns() {
        return query.resources.alignedColumns();
    }

    @Override
    public Source exchange(Exchange exchange) {
        return requireNonNull(readers.get(exchange));
    }

    @Override
    public Source shared(int id) {
        return query.sharedRows(id);
    }

    @Override
    public Optional<BitSet> shareMatches(Join join, BitSet matched) {
        if (query.participants.of(stage.distributed()).size() == 1) {
            return Optional.of(matched);
        }
        var request =
                new Request.ShareMatches(query.request.attempt(), query.plan.numberOf(join), matched.toByteArray());
        CompletableFuture<Reply.Matches> reply = query.participants.call(Request.RunQuery.NAMING_NODE, request);
        cancellation.onCancel(reply::completeExceptionally);
        return Optional.ofNullable(Calls.await(reply).bitmap()).map(BitSet::valueOf);
    }

    private TableVersion tableOf(Scan scan) {
        return query.request.tables().stream()
                .filter(table -> table.id().equals(scan.table()))
                .findAny()
                .orElseThrow();
    }

    private ExchangeReader readerOf(Exchange exchange, Workspace workspace) {
        int number = query.plan.numberOf(exchange);
        Participants participants = query.participants;
        int senders =
                participants.of(query.plan.producerOf(exchange).distributed()).size();
        return new ExchangeReader(exchange, query.mailbox.inbox(number), senders, workspace, () -> {
            for (int fellow : participants.of(stage.distributed())) {
                if (fellow != participants.self) {
                    var _ = participants
                            .call(fellow, new Request.Unblock(query.request.attempt(), number))
                            .whenComplete((_, failure) -> {
                                if (failure != null) {
                                    cancellation.cancel(Calls.errorOf(failure));
                                }
                            });
                }
            }
        });
    }

    private ExchangeWriter writerOf(Exchange exchange) {
        int number = query.plan.numberOf(exchange);
        Participants participants = query.participants;
        // With a second stage, the report might have to wait for rows that depend on these.
        boolean holdsLast = participants.self != Request.RunQuery.NAMING_NODE && query.plan.distributedStages() == 1;
        var destinations = new ExchangeWriter.Destinations() {
            @Override
            public Inbox inbox() {
                return query.mailbox.inbox(number);
            }

            @Override
            public CompletableFuture<Reply.Credit> deliver(int node, int sequence, List<byte[]> batches, boolean last) {
                var delivery = new Request.Deliver(
                        query.request.attempt(), number, participants.self, sequence, batches, last);
                // The report goes by another connection, on which it could overtake earlier deliveries.
                if (last && holdsLast && sequence == 0) {
                    heldDelivery = delivery;
                    return CompletableFuture.completedFuture(new Reply.Credit(true));
                }
                return participants.call(node, delivery);
            }
        };
        return new ExchangeWriter(
                exchange,
                participants.self,
                participants.of(stage.consumerDistributed()),
                participants.destinations(),
                destinations,
                cancellation);
    }

    @Override
    public void close() {
        readers.values().forEach(ExchangeReader::close);
        if (kept != null) {
            kept.close();
        }
        dimensions.forEach(query.resources.holdings()::reweigh);
        if (writer != null) {
            query.resources.sentRows().add(writer.sentRows());
        }
    }
}
