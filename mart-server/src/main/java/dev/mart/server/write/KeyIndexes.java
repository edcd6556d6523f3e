package dev.mart.server.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.TableDefinition;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/// Keeps the keys of the tables that were last written, so that a small write need not read them all again.
///
/// An index here has exactly its table's committed keys. Whoever is to change them holds the table's lock, takes the
/// index out first, and only puts a changed one back once it has committed.
public final class KeyIndexes {
    private static final int HEAP_SHARE = 32;
    private static final int TOLERATED_DELETED_KEYS = 10_000;

    private final Cache<UUID, KeyCounts> idle = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
            .<UUID, KeyCounts>weigher((_, keys) -> Ints.saturatedCast(keys.retainedBytes()))
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    Optional<KeyCounts> take(TableDefinition table) {
        return Optional.ofNullable(idle.asMap().remove(table.storage().id()));
    }

    /// An index that is mostly deleted keys is not worth its memory.
    void put(TableDefinition table, KeyCounts keys) {
        if (keys.size() <= 2 * keys.rows() + TOLERATED_DELETED_KEYS) {
            idle.put(table.storage().id(), keys);
        }
    }
}
