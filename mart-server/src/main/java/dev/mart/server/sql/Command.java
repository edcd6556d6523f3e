package dev.mart.server.sql;

import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What one statement asks for, with its names resolved and its expressions typed.
public sealed interface Command {
    /// The plan is logical: its joins have no keys or strategy yet, and it has no exchange.
    record Query(PlanNode plan) implements Command {}

    /// A statement that writes to a table what a query gives.
    sealed interface Write extends Command {
        PlanNode rows();

        /// The columns of RETURNING. They are the last of [#rows], after all that is said below.
        List<Column> returning();
    }

    /// `rows` has each of the table's columns, in order and of its type, with defaults filled in.
    record Insert(TableDefinition table, PlanNode rows, List<Column> returning) implements Write {
        public Insert(TableDefinition table, PlanNode rows) {
            this(table, rows, List.of());
        }
    }

    /// A statement that may delete rows. Each of `rows` has an [Action]'s code and the id of the row to delete;
    /// then that row's primary key, if the statement `changesKeys`; then the row to insert, unless it inserts none.
    /// `needs` has the privileges that it needs on the table.
    record Modify(
            Kind kind,
            TableDefinition table,
            PlanNode rows,
            boolean changesKeys,
            java.util.Set<Privilege> needs,
            List<Column> returning)
            implements Write {
        public enum Kind {
            DELETE,
            UPDATE,
            MERGE,
            /// With ON CONFLICT.
            INSERT
        }

        public enum Action {
            INSERT(0),
            UPDATE(1),
            DELETE(2),
            /// The row repeats the key of another that ON CONFLICT DO UPDATE inserts.
            REFUSE(3);

            private final int code;

            Action(int code) {
                this.code = code;
            }

            public int code() {
                return code;
            }
        }
    }

    record Truncate(List<TableDefinition> tables) implements Command {}

    /// LOCK TABLE. Unless it `excludesWriters`, it only keeps the tables from being emptied or redefined.
    record Lock(List<TableDefinition> tables, boolean excludesWriters) implements Command {}

    /// Unless `rows` is null, the table must be written anew with them. They read it as it was `before`.
    record AlterTable(
            TableDefinition before,
            TableDefinition after,
            @Nullable PlanNode rows,
            boolean cascade,
            List<SqlError> notices)
            implements Command {}

    record Rename(String tag, Relation relation, String name) implements Command {}

    /// A statement that has nothing to do, and says why.
    record Skip(String tag, SqlError notice) implements Command {}

    /// `command` is a [Query], an [Insert], a [Modify] or a [CreateTableAs]. With `analyze` it is also run.
    record Explain(Command command, boolean analyze) implements Command {}

    /// The definition has a fresh id. Whether its name is taken is found out when the command runs.
    record CreateTable(TableDefinition table, boolean ifNotExists, OnCommit onCommit) implements Command {}

    /// What each commit does to a temporary table.
    enum OnCommit {
        PRESERVE_ROWS,
        DELETE_ROWS,
        DROP
    }

    /// `rows` has the new table's columns. They are not computed if the table exists, or without `withData`.
    record CreateTableAs(CreateTable create, PlanNode rows, boolean withData) implements Command {}

    /// With `replace`, the view has the id of the one that it replaces, if there is one.
    record CreateView(View view, boolean replace) implements Command {}

    /// With a null `owner`, the schema belongs to whoever makes it.
    record CreateSchema(
            String name, boolean ifNotExists, @Nullable String owner) implements Command {}

    /// Any statement that comes down to changes of roles, owners or grants. The `notices` include warnings.
    record ChangeAccess(String tag, List<AccessChange> changes, List<SqlError> notices) implements Command {}

    /// ALTER ROLE SET, with a setting as for [AlterSystem].
    record SetRoleDefault(String role, @Nullable Option setting) implements Command {}

    /// DROP TABLE or DROP VIEW, as `tag` says. The `notices` tell of the names that IF EXISTS skipped.
    record DropRelations(String tag, List<Relation> relations, boolean cascade, List<String> notices)
            implements Command {}

    /// The names are distinct. Whether the schemas exist is found out when the command runs.
    record DropSchemas(List<String> names, boolean ifExists, boolean cascade) implements Command {}

    /// COPY FROM STDIN. `columns` has the table's ordinal for each field of the input; the other columns take
    /// their `defaults`, of which there is one for each column of the table. Options of the old syntax have their
    /// new names, so `CSV` is `format` with the value `csv`. LABEL is not among them.
    record CopyFrom(
            TableDefinition table,
            List<Integer> columns,
            List<Expression> defaults,
            List<Option> options,
            @Nullable String label)
            implements Command {}

    /// COPY TO STDOUT, with options as for [CopyFrom].
    record CopyTo(PlanNode rows, List<Option> options) implements Command {}

    /// BEGIN, or START TRANSACTION if `start`. The modes are given as the settings `transaction_isolation` (as in
    /// `read committed`), `transaction_read_only` and `transaction_deferrable` (`on` or `off`).
    record Begin(boolean start, List<Option> modes) implements Command {}

    record Commit() implements Command {}

    record Rollback() implements Command {}

    record Savepoint(String name) implements Command {}

    record Release(String savepoint) implements Command {}

    record RollbackTo(String savepoint) implements Command {}

    /// A setting with no values goes back to its default. SET TIME ZONE sets `timezone`; SET TRANSACTION sets
    /// what [Begin] does, and SET SESSION CHARACTERISTICS the same names after `default_`.
    record Set(List<Option> settings, boolean local) implements Command {}

    /// A null name stands for ALL.
    record Reset(@Nullable String name) implements Command {}

    /// A null name stands for ALL.
    record Show(@Nullable String name) implements Command {}

    /// A null name stands for ALL.
    record Deallocate(@Nullable String name) implements Command {}

    /// ALTER SYSTEM SET, or RESET if the setting has no values. A null setting stands for RESET ALL.
    record AlterSystem(@Nullable Option setting) implements Command {}

    /// The cursor's query is bound again when it starts, with these `parameterTypes`.
    record Declare(String name, ParsedStatement query, String sql, List<SqlType> parameterTypes, boolean hold)
            implements Command {}

    /// FETCH, or MOVE if the rows are to be skipped.
    record Fetch(String cursor, long count, boolean skip) implements Command {}

    /// A null name stands for ALL.
    record CloseCursor(@Nullable String name) implements Command {}

    record DiscardAll() implements Command {}

    record DiscardTemporary() implements Command {}

    /// A statement about an import. Nothing about its options has been checked.
    sealed interface Import extends Command {
        String name();

        record Create(String name, boolean ifNotExists, QualifiedName into, List<Option> options) implements Import {}

        /// Options with no values go back to their defaults.
        record Alter(String name, List<Option> options) implements Import {}

        record Pause(String name, boolean paused) implements Import {}

        record Restart(String name) implements Import {}

        record Drop(String name, boolean ifExists) implements Import {}

        record Run(String name, boolean waits) implements Import {}

        record Cancel(String name) implements Import {}
    }

    /// A statement whose work is always done already, as ANALYZE and UNLISTEN.
    record Nothing(String tag) implements Command {}

    /// A name in lower case, with the words, numbers or strings written after it. Nothing about it has been
    /// checked.
    record Option(String name, List<String> values) {}
}
