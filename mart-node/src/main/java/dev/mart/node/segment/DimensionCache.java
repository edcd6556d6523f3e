package dev.mart.node.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Storage;
import dev.mart.common.message.TableVersion;
import dev.mart.common.type.SqlType;
import dev.mart.engine.join.Dimension;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/// Bounds the dimensions that a process keeps decoded and indexed. A query that is using one keeps it alive.
public final class DimensionCache {
    /// Two, so that a transaction with changes of its own and everyone else do not push each other out.
    private static final int VERSIONS_PER_TABLE = 2;

    private record Key(UUID node, UUID table, List<SqlType> types, Storage storage, List<UUID> parts) {}

    /// `bytes` is what the dimension held when it was last weighed: it grows as columns and indexes are first
    /// used.
    private record Resident(Dimension dimension, long bytes, long loadedNanos) {}

    private final Cache<Key, Resident> residents;

    public DimensionCache(long limitBytes) {
        // Weights are ints, so they count kilobytes.
        residents = Caffeine.newBuilder()
                .maximumWeight(limitBytes >> 10)
                .executor(Runnable::run)
                .<Key, Resident>weigher((_, resident) -> Ints.saturatedCast(1 + (resident.bytes() >> 10)))
                .build();
    }

    Dimension get(UUID node, TableVersion table, Supplier<Dimension> load) {
        Key key = keyOf(node, table);
        Resident resident = residents.getIfPresent(key);
        if (resident != null) {
            return resident.dimension();
        }
        // Loading may wait for the network, so it stays outside the cache's lock.
        Resident loaded = new Resident(load.get(), 0, System.nanoTime());
        residents.invalidateAll(residents.asMap().entrySet().stream()
                .filter(entry -> entry.getKey().node().equals(node)
                        && entry.getKey().table().equals(table.id())
                        && !entry.getKey().equals(key))
                .sorted(Comparator.comparingLong(
                        entry -> loaded.loadedNanos() - entry.getValue().loadedNanos()))
                .skip(VERSIONS_PER_TABLE - 1)
                .map(Map.Entry::getKey)
                .toList());
        return residents.get(key, _ -> loaded).dimension();
    }

    void reweigh(UUID node, TableVersion table) {
        Key key = keyOf(node, table);
        Resident resident = residents.policy().getIfPresentQuietly(key);
        if (resident != null) {
            long bytes = resident.dimension().retainedBytes();
            if (bytes != resident.bytes()) {
                residents
                        .asMap()
                        .replace(key, resident, new Resident(resident.dimension(), bytes, resident.loadedNanos()));
            }
        }
    }

    /// Drops the versions on `node` that have one of `parts`.
    void drop(UUID node, Set<UUID> parts) {
        residents
                .asMap()
                .keySet()
                .removeIf(key -> key.node().equals(node) && !Collections.disjoint(parts, key.parts()));
    }

    void dropAll(UUID node) {
        residents.asMap().keySet().removeIf(key -> key.node().equals(node));
    }

    private static Key keyOf(UUID node, TableVersion table) {
        return new Key(
                node,
                table.id(),
                table.types(),
                table.storage(),
                table.parts().stream().map(TableVersion.PartSegments::id).toList());
    }
}
