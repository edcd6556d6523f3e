package dev.mart.server.session;

import com.google.common.collect.ImmutableList;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.sql.Command;
import dev.mart.server.write.TableLocks;
import java.util.Comparator;
import java.util.List;

/// Takes the locks that a command needs before it reads anything.
final class CommandLocks {
    private CommandLocks() {}

    /// Returns whether it took any that the transaction did not have. Others may have committed while it waited.
    static boolean take(Command command, Transaction transaction) {
        return switch (command) {
            case Command.Insert insert -> transaction.lockToAppend(insert.table());
            case Command.CopyFrom copy -> transaction.lockToAppend(copy.table());
            case Command.Modify modify -> transaction.lock(modify.table(), TableLocks.Mode.CHANGE);
            case Command.Truncate truncate -> lockAll(truncate.tables(), transaction);
            case Command.Explain explain -> explain.analyze() && take(explain.command(), transaction);
            default -> false;
        };
    }

    private static boolean lockAll(List<TableDefinition> tables, Transaction transaction) {
        boolean took = false;
        for (TableDefinition table : ImmutableList.sortedCopyOf(Comparator.comparing(TableDefinition::id), tables)) {
            took |= transaction.lock(table, TableLocks.Mode.ALTER);
        }
        return took;
    }
}
