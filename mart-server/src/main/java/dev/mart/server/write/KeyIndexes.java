package dev.mart.server.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Table;
import dev.mart.engine.key.KeyTable;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/// Keeps the keys of the tables that were last written, so that a small write need not read them all again. Only
/// the holder of a table's lock may use its index.
public final class KeyIndexes {
    private static final int HEAP_SHARE = 32;

    private final Cache<UUID, KeyTable> idle = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
            .<UUID, KeyTable>weigher((_, keys) -> Ints.saturatedCast(keys.retainedBytes()))
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    /// Takes the index out, if it has just the committed keys. Rows are only ever added, each through the index, so it
    /// has other keys exactly when it has more: those of a transaction that rolled back.
    Optional<KeyTable> take(Table table) {
        return Optional.ofNullable(idle.asMap().remove(table.id())).filter(keys -> keys.size() == table.rows());
    }

    void put(UUID table, KeyTable keys) {
        idle.put(table, keys);
    }
}
