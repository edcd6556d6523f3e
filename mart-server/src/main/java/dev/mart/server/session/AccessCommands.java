package dev.mart.server.session;

import dev.mart.common.catalog.AccessChange;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.settings.Setting;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Command;
import java.util.List;

/// Runs the commands about roles, owners and grants.
final class AccessCommands {
    private final Notices notices;

    AccessCommands(Notices notices) {
        this.notices = notices;
    }

    void change(Command.ChangeAccess command, Run run) {
        run.transaction().changeAccess(command.changes());
        for (SqlError notice : command.notices()) {
            if (notice.state() == SqlState.SUCCESSFUL_COMPLETION) {
                notices.notice(notice);
            } else {
                notices.warn(notice);
            }
        }
    }

    void setDefault(Command.SetRoleDefault command, Run run) {
        Command.Option option = command.setting();
        AccessChange change = new AccessChange.SetDefault(command.role(), null, null);
        if (option != null) {
            Setting<?> setting = Settings.named(option.name());
            setting.requireChangeable();
            change = new AccessChange.SetDefault(command.role(), setting.name(), setting.textToStore(option.values()));
        }
        run.transaction().changeAccess(List.of(change));
    }
}
