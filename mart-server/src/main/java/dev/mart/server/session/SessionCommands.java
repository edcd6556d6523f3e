package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.settings.ClusterSettings;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Setting;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Command;
import java.util.List;

/// Runs the commands about settings, and others that change only the session.
final class SessionCommands {
    private final TransactionBlock block;
    private final SessionSettings settings;
    private final ClusterSettings cluster;
    private final Client client;
    private final Notices notices;

    SessionCommands(
            TransactionBlock block, SessionSettings settings, ClusterSettings cluster, Client client, Notices notices) {
        this.block = block;
        this.settings = settings;
        this.cluster = cluster;
        this.client = client;
        this.notices = notices;
    }

    /// The block opens even if a mode is refused, so that what follows fails rather than runs without it.
    void begin(Command.Begin begin) {
        block.begin();
        begin.modes().forEach(mode -> assign(Settings.named(mode.name()), mode.values(), true));
    }

    void set(Command.Set set) {
        boolean forTransaction = set.local();
        for (Command.Option option : set.settings()) {
            Setting<?> setting = Settings.named(option.name());
            assign(setting, option.values(), set.local());
            forTransaction |= setting.scope() == Setting.Scope.TRANSACTION;
        }
        if (forTransaction && !block.isOpenEnded()) {
            notices.warn(SqlError.of(
                    SqlState.NO_ACTIVE_SQL_TRANSACTION,
                    "SET %s can only be used in transaction blocks",
                    set.local() ? "LOCAL" : "TRANSACTION"));
        }
    }

    void reset(Command.Reset reset) {
        if (reset.name() == null) {
            settings.resetAll();
        } else {
            assign(Settings.named(reset.name()), List.of(), false);
        }
    }

    List<List<String>> show(Command.Show show) {
        if (show.name() != null) {
            return List.of(List.of(settings.show(Settings.named(show.name()))));
        }
        return Settings.all().stream()
                .map(setting -> List.of(setting.name(), settings.show(setting), setting.description()))
                .toList();
    }

    void alterSystem(Command.AlterSystem alter) {
        requireOutsideBlock("ALTER SYSTEM");
        if (alter.setting() == null) {
            cluster.resetAll();
        } else {
            cluster.set(Settings.named(alter.setting().name()), alter.setting().values());
        }
    }

    void deallocate(Command.Deallocate deallocate) {
        client.deallocate(deallocate.name());
    }

    void discardAll() {
        requireOutsideBlock("DISCARD ALL");
        settings.set(Settings.ROLE, List.of(), false);
        settings.resetAll();
        client.deallocate(null);
    }

    private void assign(Setting<?> setting, List<String> values, boolean local) {
        boolean wasReadOnly = settings.get(Settings.READ_ONLY);
        // The user cannot change, so going back to the one who signed in only undoes SET ROLE.
        boolean backToUser = setting.equals(Settings.SESSION_AUTHORIZATION) && values.isEmpty();
        settings.set(backToUser ? Settings.ROLE : setting, values, local);
        if (wasReadOnly && !settings.get(Settings.READ_ONLY) && block.hasQueried()) {
            throw SqlError.of(
                    SqlState.ACTIVE_SQL_TRANSACTION, "transaction read-write mode must be set before any query");
        }
    }

    private void requireOutsideBlock(String statement) {
        if (block.isOpenEnded()) {
            throw SqlError.of(SqlState.ACTIVE_SQL_TRANSACTION, "%s cannot run inside a transaction block", statement);
        }
    }
}
