package dev.mart.server.catalog;

import com.google.common.collect.ImmutableSortedMap;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Placement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Everything that ZooKeeper holds, as of one commit.
///
/// @param settings the values that ALTER SYSTEM gave
/// @param rolledBack whether a worker has known a later version than ZooKeeper did; nothing is deleted while it is set
public record ClusterState(
        ClusterIdentity identity,
        Catalog catalog,
        Roster roster,
        Map<String, String> settings,
        Map<String, StoredImport> imports,
        boolean rolledBack) {
    public ClusterState {
        imports = ImmutableSortedMap.copyOf(imports);
        settings = ImmutableSortedMap.copyOf(settings);
    }

    public long version() {
        return catalog.version();
    }

    public Placement placement() {
        return roster.placement();
    }

    /// How many workers must have synced a write before it is acknowledged.
    public int requiredCopies() {
        return Math.min(identity.replicas(), roster.storingWorkers().size());
    }

    public ClusterState with(Catalog catalog) {
        return new ClusterState(identity, catalog, roster, settings, imports, rolledBack);
    }

    public ClusterState with(Roster roster) {
        return new ClusterState(identity, catalog, roster, settings, imports, rolledBack);
    }

    public ClusterState with(Access access) {
        return with(catalog.withAccess(access));
    }

    /// A null value removes the setting.
    public ClusterState withSetting(String name, @Nullable String value) {
        return new ClusterState(identity, catalog, roster, put(settings, name, value), imports, rolledBack);
    }

    /// Adds the import, or replaces the one that has its name.
    public ClusterState with(StoredImport stored) {
        return new ClusterState(identity, catalog, roster, settings, put(imports, stored.name(), stored), rolledBack);
    }

    public ClusterState withoutImport(String name) {
        return new ClusterState(identity, catalog, roster, settings, put(imports, name, null), rolledBack);
    }

    public ClusterState withRolledBack(boolean rolledBack) {
        return new ClusterState(identity, catalog, roster, settings, imports, rolledBack);
    }

    private static <V> Map<String, V> put(Map<String, V> map, String key, @Nullable V value) {
        Map<String, V> changed = new HashMap<>(map);
        changed.compute(key, (_, _) -> value);
        return changed;
    }
}
