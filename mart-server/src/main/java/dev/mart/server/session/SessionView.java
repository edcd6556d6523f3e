package dev.mart.server.session;

import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Rights;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.placement.NodeInfo;
import dev.mart.server.placement.TableInfo;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.system.ServerState;
import dev.mart.server.system.ServerState.Backend;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The naming node as one session's system tables show it.
record SessionView(Sessions sessions, SessionSettings own) implements ServerState {
    @Override
    public List<ServerState.Setting> settings() {
        return Settings.all().stream()
                .map(setting -> new ServerState.Setting(
                        setting.name(),
                        own.show(setting),
                        setting.builtIn().text(),
                        setting.description(),
                        setting.scope() != dev.mart.server.settings.Setting.Scope.FIXED))
                .toList();
    }

    @Override
    public List<Backend> backends(Rights viewer) {
        Map<Integer, ServerState.Statement> latest = new HashMap<>();
        statements(viewer).forEach(statement -> latest.putIfAbsent(statement.processId(), statement));
        return sessions.all().stream()
                .map(session -> session.describe(latest.get(session.processId())))
                .toList();
    }

    @Override
    public List<ServerState.Statement> statements(Rights viewer) {
        return sessions.activity().shownTo(viewer).stream()
                .map(activity -> describe(activity, viewer))
                .toList();
    }

    private static ServerState.Statement describe(Activity activity, Rights viewer) {
        Activity.Origin origin = activity.origin();
        Activity.End end = activity.end(viewer);
        return new ServerState.Statement(
                activity.id(),
                origin.processId(),
                origin.user(),
                origin.application(),
                origin.sql(),
                activity.start(),
                activity.duration(),
                end == null,
                end == null ? null : end.tag(),
                end == null ? null : end.error());
    }

    @Override
    public List<NodeInfo> nodes() {
        return sessions.database().membership().nodes();
    }

    @Override
    public List<TableInfo> tables() {
        return sessions.database().tables();
    }

    @Override
    public List<ImportInfo> imports() {
        return sessions.imports().all();
    }

    @Override
    public Placement placement() {
        return sessions.database().placement();
    }
}
