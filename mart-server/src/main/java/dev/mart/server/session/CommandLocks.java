package dev.mart.server.session;

import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.server.sql.Command;
import dev.mart.server.write.TableLocks;
import java.util.Comparator;
import java.util.List;

/// Says which locks a command needs before it reads anything.
final class CommandLocks {
    record Need(TableDefinition table, TableLocks.Mode mode) {}

    private CommandLocks() {}

    /// In the order to take them, which is the same for every command.
    static List<Need> of(Command command) {
        return switch (command) {
            case Command.Insert insert -> toAppend(insert.table());
            case Command.CopyFrom copy -> toAppend(copy.table());
            case Command.Modify modify -> List.of(new Need(modify.table(), TableLocks.Mode.CHANGE));
            case Command.Truncate truncate -> toAlter(truncate.tables());
            case Command.Lock lock ->
                inOrder(lock.tables(), lock.excludesWriters() ? TableLocks.Mode.ALTER : TableLocks.Mode.APPEND);
            case Command.AlterTable alter -> toAlter(List.of(alter.before()));
            case Command.Rename(var _, Table table, var _) -> toAlter(List.of(table.definition()));
            case Command.Explain explain when explain.analyze() -> of(explain.command());
            default -> List.of();
        };
    }

    private static List<Need> toAppend(TableDefinition table) {
        return List.of(new Need(table, TableLocks.Mode.toAppend(table)));
    }

    private static List<Need> toAlter(List<TableDefinition> tables) {
        return inOrder(tables, TableLocks.Mode.ALTER);
    }

    private static List<Need> inOrder(List<TableDefinition> tables, TableLocks.Mode mode) {
        return tables.stream()
                .sorted(Comparator.comparing(TableDefinition::id))
                .map(table -> new Need(table, mode))
                .toList();
    }
}
