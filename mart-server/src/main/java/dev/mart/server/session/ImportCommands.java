package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.imports.Imports;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Command;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Runs the statements about imports. Each commits by itself, so none may be part of a transaction.
final class ImportCommands {
    private final Imports imports;
    private final TransactionBlock block;
    private final SessionSettings settings;
    private final Notices notices;

    ImportCommands(Imports imports, TransactionBlock block, SessionSettings settings, Notices notices) {
        this.imports = imports;
        this.block = block;
        this.settings = settings;
        this.notices = notices;
    }

    /// Returns the tag.
    String run(Command.Import command, Run run) {
        String name = command.name();
        return switch (command) {
            case Command.Import.Create create -> done("CREATE IMPORT", () -> create(create));
            case Command.Import.Alter alter ->
                done(
                        "ALTER IMPORT",
                        () -> imports.alter(
                                name,
                                values(alter.options()),
                                alter.options().stream()
                                        .filter(option -> option.values().isEmpty())
                                        .map(Command.Option::name)
                                        .toList()));
            case Command.Import.Pause pause -> done("ALTER IMPORT", () -> imports.setPaused(name, pause.paused()));
            case Command.Import.Restart _ -> done("ALTER IMPORT", () -> imports.restart(name));
            case Command.Import.Drop drop -> done("DROP IMPORT", () -> drop(drop));
            case Command.Import.Cancel _ -> done("CANCEL IMPORT", () -> imports.cancel(name));
            case Command.Import.Run(String _, boolean waits)
            when waits -> {
                admit("RUN IMPORT");
                yield "IMPORT " + imports.run(name, run.cancellation());
            }
            case Command.Import.Run _ -> done("RUN IMPORT", () -> imports.queue(name));
        };
    }

    private void create(Command.Import.Create create) {
        if (create.ifNotExists() && imports.exists(create.name())) {
            skip(Imports.duplicate(create.name()));
        } else {
            imports.create(create.name(), settings.role(), create.into(), values(create.options()));
        }
    }

    private void drop(Command.Import.Drop drop) {
        if (drop.ifExists() && !imports.exists(drop.name())) {
            skip(Imports.missing(drop.name()));
        } else {
            imports.drop(drop.name());
        }
    }

    private void skip(SqlError reason) {
        notices.notice(SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s, skipping", reason.getMessage()));
    }

    private static Map<String, String> values(List<Command.Option> options) {
        Map<String, String> values = new HashMap<>();
        for (Command.Option option : options) {
            if (!option.values().isEmpty() && values.put(option.name(), String.join(",", option.values())) != null) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "option \"%s\" is given twice", option.name());
            }
        }
        return values;
    }

    private String done(String statement, Runnable action) {
        admit(statement);
        action.run();
        return statement;
    }

    private void admit(String statement) {
        if (block.isOpenEnded() || block.hasQueried()) {
            throw SqlError.of(SqlState.ACTIVE_SQL_TRANSACTION, "%s cannot run inside a transaction block", statement);
        }
        if (settings.get(Settings.READ_ONLY)) {
            throw SqlError.of(
                    SqlState.READ_ONLY_SQL_TRANSACTION, "cannot execute %s in a read-only transaction", statement);
        }
    }
}
