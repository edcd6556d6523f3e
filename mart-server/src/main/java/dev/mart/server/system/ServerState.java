package dev.mart.server.system;

import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.placement.NodeInfo;
import dev.mart.server.placement.TableInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What the system tables show besides the catalog, as one session sees it. Only statements are hidden yet from
/// its role.
public interface ServerState {
    record Setting(String name, String value, String builtIn, String description, boolean changeable) {}

    /// A session. `state` is in the words of `pg_stat_activity`.
    record Backend(
            int processId,
            String user,
            UUID userId,
            String application,
            Instant start,
            String state,
            @Nullable Instant transactionStart,
            @Nullable Statement latest) {}

    /// A run of a statement. One that has ended well has a `tag`, unless its client stopped fetching.
    record Statement(
            long id,
            int processId,
            String user,
            String application,
            String sql,
            Instant start,
            Duration duration,
            boolean running,
            @Nullable String tag,
            @Nullable SqlError error) {}

    List<Setting> settings();

    List<Backend> backends(Rights viewer);

    /// Those that run and the last that ran, newest first.
    List<Statement> statements(Rights viewer);

    List<NodeInfo> nodes();

    List<TableInfo> tables();

    Placement placement();

    List<ImportInfo> imports();
}
