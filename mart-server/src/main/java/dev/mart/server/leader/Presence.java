package dev.mart.server.leader;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.RpcClient;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.Member;
import dev.mart.server.catalog.Znodes;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.cache.ChildData;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Which workers can be reached. ZooKeeper tells where each listens; one is live while it answers the leader there,
/// which finds out about a crash long before the worker's ZooKeeper session ends.
public final class Presence implements AutoCloseable {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(10);
    /// How long a new leader waits to hear from the workers before it serves without the silent ones.
    private static final Duration FIRST_CALL_TIMEOUT = Duration.ofSeconds(2);
    private static final Logger LOG = LoggerFactory.getLogger(Presence.class);

    private final CatalogStore store;
    private final RpcClient client;
    private final Leadership atElection;
    private final CuratorCache announcements;
    private final long startNanos = System.nanoTime();
    private final Map<UUID, Contact> contacts = new ConcurrentHashMap<>();
    private final AtomicLong changes = new AtomicLong();
    private volatile Runnable listener = () -> {};

    /// The leader's dealings with a worker at one address.
    private static final class Contact {
        final Announcement announcement;
        final AtomicBoolean calling = new AtomicBoolean();
        volatile boolean announced = true;
        volatile boolean live;
        volatile long lastAnswerNanos;
        volatile @Nullable SqlError failure;

        Contact(Announcement announcement, long lastAnswerNanos) {
            this.announcement = announcement;
            this.lastAnswerNanos = lastAnswerNanos;
        }
    }

    Presence(CuratorFramework zooKeeper, CatalogStore store, RpcClient client, Leadership atElection) {
        this.store = store;
        this.client = client;
        this.atElection = atElection;
        announcements = CuratorCache.build(zooKeeper, Znodes.LIVE);
    }

    /// Returns once the workers that are running have been heard from.
    void start() {
        CountDownLatch listed = new CountDownLatch(1);
        announcements
                .listenable()
                .addListener(CuratorCacheListener.builder()
                        .forCreatesAndChanges((_, znode) -> read(znode).ifPresent(this::announced))
                        .forDeletes(znode -> read(znode).ifPresent(this::withdrawn))
                        .forInitialized(listed::countDown)
                        .build());
        announcements.start();
        if (Uninterruptibles.awaitUninterruptibly(listed, ANSWER_TIMEOUT)) {
            Waiting.until(() -> silentWorkers() == 0, FIRST_CALL_TIMEOUT);
            // Serving without more than the replicas make up for would only fail statements.
            Waiting.until(() -> silentWorkers() < store.state().identity().replicas(), ANSWER_TIMEOUT);
        }
    }

    private long silentWorkers() {
        return contacts.values().stream()
                .filter(contact -> !contact.live && contact.failure == null)
                .count();
    }

    /// `listener` runs, on any thread, when a worker comes or goes.
    public void onChange(Runnable listener) {
        this.listener = listener;
    }

    /// Grows whenever a worker comes or goes.
    public long changes() {
        return changes.get();
    }

    /// The memory for dimensions of each of `workers` that has been heard from.
    LongStream dimensionBytes(Collection<UUID> workers) {
        return workers.stream()
                .map(contacts::get)
                .filter(Objects::nonNull)
                .mapToLong(contact -> contact.announcement.dimensionBytes());
    }

    /// The workers that answer, members or not.
    public Map<UUID, Peer> live() {
        Map<UUID, Peer> live = new HashMap<>();
        contacts.forEach((id, contact) -> {
            if (contact.live) {
                live.put(id, contact.announcement.peer());
            }
        });
        return live;
    }

    /// The live workers that ask to be added.
    public List<Peer> joiners() {
        return contacts.values().stream()
                .filter(contact -> contact.live && contact.announcement.join())
                .map(contact -> contact.announcement.peer())
                .toList();
    }

    /// Where a member was last known to listen.
    public Peer peerOf(Member member) {
        Contact contact = contacts.get(member.id());
        if (contact != null) {
            return contact.announcement.peer();
        }
        HostAndPort address = HostAndPort.fromString(member.address());
        return new Peer(member.id(), address.getHost(), address.getPort());
    }

    /// How long this leader has not heard from a worker; zero for one that is live.
    public Duration absence(UUID worker) {
        Contact contact = contacts.get(worker);
        if (contact != null && contact.live) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(System.nanoTime() - (contact == null ? startNanos : contact.lastAnswerNanos));
    }

    /// Why a worker that has announced itself is not live.
    public Optional<SqlError> failure(UUID worker) {
        return Optional.ofNullable(contacts.get(worker)).map(contact -> contact.failure);
    }

    /// Calls each worker without waiting for it, which also tells it the newest catalog version.
    public void callAll() {
        contacts.values().forEach(this::callSoon);
    }

    private Optional<Announcement> read(ChildData znode) {
        return znode.getPath().equals(Znodes.LIVE)
                ? Optional.empty()
                : Optional.of(Znodes.decode(znode.getPath(), znode.getData(), Announcement.class));
    }

    private void announced(Announcement announcement) {
        Contact contact = contacts.compute(
                announcement.peer().id(),
                (_, old) -> old != null && old.announcement.equals(announcement)
                        ? old
                        : new Contact(announcement, old == null ? startNanos : old.lastAnswerNanos));
        contact.announced = true;
        callSoon(contact);
    }

    private void withdrawn(Announcement announcement) {
        Contact contact = contacts.get(announcement.peer().id());
        if (contact != null && contact.announcement.equals(announcement)) {
            contact.announced = false;
            callSoon(contact);
        }
    }

    private void callSoon(Contact contact) {
        if ((contact.announced || contact.live) && contact.calling.compareAndSet(false, true)) {
            Thread.ofVirtual().name("presence").start(() -> {
                try {
                    call(contact);
                } finally {
                    contact.calling.set(false);
                }
            });
        }
    }

    private void call(Contact contact) {
        Peer peer = contact.announcement.peer();
        SqlError failure = null;
        try {
            if (!contact.live) {
                introduce(peer);
            }
            Calls.await(client.call(
                    peer, new Request.Announce(atElection.at(store.state().version())), ANSWER_TIMEOUT));
            contact.lastAnswerNanos = System.nanoTime();
        } catch (SqlError e) {
            failure = e;
        }
        boolean wasLive = contact.live;
        if (failure == null && !wasLive) {
            LOG.info("Worker {} is live", peer);
        } else if (failure != null && contact.failure == null && !store.isDeposed()) {
            LOG.warn("Worker {} cannot be used: {}", peer, failure.getMessage());
        }
        contact.failure = failure;
        contact.live = failure == null;
        if (contact.live != wasLive) {
            changes.incrementAndGet();
            listener.run();
        }
    }

    /// Offers the version that this leader began with. A worker of this cluster refuses it only if it knows of a
    /// later one, which ZooKeeper must then have lost. That is recorded, since new commits would soon hide it.
    private void introduce(Peer peer) {
        if (store.state().rolledBack()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the leader refuses all workers, because ZooKeeper has lost commits");
        }
        try {
            Calls.await(client.call(peer, new Request.Announce(atElection), ANSWER_TIMEOUT));
        } catch (SqlError refusal) {
            if (refusal.state() == SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE
                    || refusal.state() == SqlState.ADMIN_SHUTDOWN) {
                NodeStatus status = Calls.await(client.call(peer, new Request.GetStatus(), ANSWER_TIMEOUT))
                        .status();
                if (atElection.cluster().equals(status.cluster())) {
                    store.commit(state -> state.withRolledBack(true));
                    LOG.error("ZooKeeper has lost commits that worker {} knows of. No segment will be deleted.", peer);
                }
            }
            throw refusal;
        }
    }

    @Override
    public void close() {
        announcements.close();
    }
}
