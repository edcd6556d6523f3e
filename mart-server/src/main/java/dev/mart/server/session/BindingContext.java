package dev.mart.server.session;

import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.SessionContext;
import dev.mart.server.system.ServerState;
import java.time.Instant;
import java.util.UUID;

/// The session as the binder sees it, for one statement.
record BindingContext(
        SessionSettings settings,
        UUID userId,
        int processId,
        Instant transactionStart,
        Instant statementStart,
        ServerState server,
        NamedCursors cursors)
        implements SessionContext {
    @Override
    public String setting(String name) {
        return settings.show(Settings.named(name));
    }

    @Override
    public String user() {
        return settings.get(Settings.SESSION_AUTHORIZATION);
    }

    @Override
    public String role() {
        return settings.role();
    }
}
