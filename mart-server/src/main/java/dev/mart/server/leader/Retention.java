package dev.mart.server.leader;

import dev.mart.server.catalog.ClusterState;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/// Records which catalog versions are being read and which parts are being written, so that none of it is deleted.
public final class Retention {
    private final Supplier<ClusterState> newest;
    private final Set<Pin> pins = new HashSet<>();
    private final Set<UUID> uncommittedParts = new HashSet<>();
    private long partsReleased;

    /// Keeps one version of the state readable until it is closed.
    public final class Pin implements AutoCloseable {
        private final ClusterState state = newest.get();

        private Pin() {}

        public ClusterState state() {
            return state;
        }

        @Override
        public void close() {
            synchronized (Retention.this) {
                pins.remove(this);
            }
        }
    }

    /// What must be kept at one moment. `states` includes `newest`.
    public record InUse(ClusterState newest, Collection<ClusterState> states, Set<UUID> uncommittedParts) {}

    Retention(Supplier<ClusterState> newest) {
        this.newest = newest;
    }

    /// Pins the newest version.
    public synchronized Pin pin() {
        Pin pin = new Pin();
        pins.add(pin);
        return pin;
    }

    /// The id for a new part, whose segments are kept until it is released.
    public synchronized UUID newPart() {
        UUID id = UUID.randomUUID();
        uncommittedParts.add(id);
        return id;
    }

    /// Call once the part has been committed, or never will be.
    public synchronized void release(UUID part) {
        uncommittedParts.remove(part);
        partsReleased++;
    }

    /// Grows whenever a write may have left segments behind.
    public synchronized long partsReleased() {
        return partsReleased;
    }

    public synchronized InUse inUse() {
        ClusterState current = newest.get();
        Map<Long, ClusterState> byVersion = new HashMap<>(Map.of(current.version(), current));
        pins.forEach(pin -> byVersion.put(pin.state.version(), pin.state));
        return new InUse(current, byVersion.values(), Set.copyOf(uncommittedParts));
    }
}
