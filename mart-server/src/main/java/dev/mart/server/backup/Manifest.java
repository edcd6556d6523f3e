package dev.mart.server.backup;

import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.server.catalog.ClusterIdentity;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.catalog.TemporarySchemas;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// All of a backup but its segments.
///
/// @param cluster the cluster that it was taken from
/// @param version the catalog version that it holds
record Manifest(
        int format,
        ClusterIdentity cluster,
        long version,
        List<String> schemas,
        List<Table> tables,
        List<View> views,
        Access access,
        Map<String, String> settings,
        List<StoredImport> imports) {
    static final int FORMAT = 1;

    Manifest {
        // The stored form leaves out an empty list.
        imports = Objects.requireNonNullElse(imports, List.of());
    }

    static Manifest of(ClusterState state) {
        Catalog catalog = TemporarySchemas.dropAll(state.catalog());
        return new Manifest(
                FORMAT,
                state.identity(),
                state.version(),
                List.copyOf(catalog.schemas()),
                catalog.tables(),
                catalog.views(),
                catalog.access(),
                state.settings(),
                List.copyOf(state.imports().values()));
    }

    List<Part> parts() {
        return tables.stream().flatMap(table -> table.parts().stream()).toList();
    }
}
