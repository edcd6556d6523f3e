package dev.mart.server.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.TemporarySchemas;
import dev.mart.server.leader.Term;
import dev.mart.server.placement.Membership;
import dev.mart.server.placement.Mover;
import dev.mart.server.placement.Reconciler;
import dev.mart.server.placement.Scrubber;
import dev.mart.server.write.Compactor;
import dev.mart.server.write.KeyIndexes;
import dev.mart.server.write.TableLocks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/// A naming node while it leads: its term, the locks of its transactions and its background work.
final class Leader implements AutoCloseable {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    private final Term term;
    private final TableLocks locks = new TableLocks();
    private final KeyIndexes keyIndexes = new KeyIndexes();
    private final Cancellation cancellation = new Cancellation();
    private final ScheduledExecutorService watcher = Chore.newThread("mart-watcher");
    private final ScheduledExecutorService placer = Chore.newThread("mart-placer");
    private final ScheduledExecutorService compactor = Chore.newThread("mart-compactor");
    private final ScheduledExecutorService scrubber = Chore.newThread("mart-scrubber");
    private final Membership membership;
    private final Reconciler reconciler;
    private final Compactor compaction;

    Leader(Term term, DatabaseOptions options) {
        this.term = term;
        // The sessions that had temporary tables ended with the last leader.
        term.store().commit(state -> state.with(TemporarySchemas.dropAll(state.catalog())));
        Mover mover = new Mover(term, options.repairGrace());
        reconciler = new Reconciler(term);
        compaction = new Compactor(term, locks, cancellation);
        Chore moving = new Chore("Moving fragments", placer, mover::move);
        membership = new Membership(term, mover, moving::request);
        Chore admitting = new Chore("Adding workers", watcher, membership::admitJoiners);
        term.presence().onChange(admitting::request);
        admitting.request();
        admitting.repeatEvery(TICK);
        moving.repeatEvery(TICK);
        new Chore("Calling the workers", watcher, term::announce).repeatEvery(TICK);
        new Chore("Reconciling segments", placer, reconciler::reconcileIfNeeded).repeatEvery(options.catchUpInterval());
        new Chore("Compaction", compactor, compaction::compact).repeatEvery(TICK.dividedBy(2));
        new Chore("Scrubbing", scrubber, new Scrubber(term)::scrub).repeatEvery(TICK);
    }

    Term term() {
        return term;
    }

    Membership membership() {
        return membership;
    }

    Transaction begin() {
        return new Transaction(term, locks, keyIndexes, compaction);
    }

    void reconcile() {
        Future<?> round = placer.submit(reconciler::reconcile);
        cancellation.onCancel(_ -> round.cancel(false));
        Calls.await(round);
    }

    @Override
    public void close() {
        List<ScheduledExecutorService> threads = List.of(watcher, placer, compactor, scrubber);
        term.store().close();
        threads.forEach(ExecutorService::shutdownNow);
        cancellation.cancel(CatalogStore.notLeading());
        for (ExecutorService thread : threads) {
            var _ = Uninterruptibles.awaitTerminationUninterruptibly(thread, STOP_TIMEOUT);
        }
        term.close();
    }
}
