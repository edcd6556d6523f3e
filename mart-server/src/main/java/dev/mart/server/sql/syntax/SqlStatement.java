package dev.mart.server.sql.syntax;

import dev.mart.server.sql.Command;
import dev.mart.server.sql.ParsedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A whole statement.
public sealed interface SqlStatement extends ParsedStatement {
    @Override
    default boolean endsTransaction() {
        return this instanceof Direct(Command command)
                && (command instanceof Command.Commit || command instanceof Command.Rollback);
    }

    @Override
    default boolean mendsTransaction() {
        return this instanceof Direct(Command.RollbackTo _);
    }

    /// A statement that means the same whatever is in the catalog.
    record Direct(Command command) implements SqlStatement {}

    record Select(Query query) implements SqlStatement {}

    /// Null `rows` stand for DEFAULT VALUES.
    record Insert(
            DottedName table,
            @Nullable Name alias,
            List<Name> columns,
            @Nullable Query rows) implements RowChange {}

    /// A statement that WITH may come before.
    sealed interface RowChange extends SqlStatement {}

    record With(Query.With tables, RowChange change) implements SqlStatement {}

    record Returning(RowChange change, List<Query.Item> items) implements RowChange {}

    record Upsert(Insert insert, RowClauses.OnConflict conflict) implements RowChange {}

    record Delete(
            RowClauses.Target target,
            List<From> using,
            @Nullable Term where) implements RowChange {}

    record Update(
            RowClauses.Target target,
            List<RowClauses.Assignment> assignments,
            List<From> from,
            @Nullable Term where) implements RowChange {}

    record Merge(RowClauses.Target target, From source, Term on, List<RowClauses.When> clauses) implements RowChange {}

    record Truncate(List<DottedName> tables) implements SqlStatement {}

    record Lock(List<DottedName> tables, boolean excludesWriters) implements SqlStatement {}

    record AlterTable(DottedName table, boolean ifExists, List<Alteration> actions) implements SqlStatement {}

    /// ALTER TABLE, or ALTER VIEW if `view`, with RENAME TO.
    record Rename(boolean view, DottedName relation, boolean ifExists, Name name) implements SqlStatement {}

    /// `terms` are all that the index would be computed from.
    record CreateIndex(DottedName table, List<Term> terms) implements SqlStatement {}

    record DropIndex() implements SqlStatement {}

    record Explain(SqlStatement statement, List<Command.Option> options) implements SqlStatement {}

    /// COPY between a table and the client: into the table if `inward`.
    record CopyTable(DottedName table, List<Name> columns, boolean inward, List<Command.Option> options)
            implements SqlStatement {}

    record CopyQuery(Query query, List<Command.Option> options) implements SqlStatement {}

    record CreateTable(DottedName name, boolean ifNotExists, List<TableElement> elements, TableLayout layout)
            implements SqlStatement {}

    record CreateTableAs(
            DottedName name, boolean ifNotExists, List<Name> columns, TableLayout layout, Query query, boolean withData)
            implements SqlStatement {}

    record TableLayout(
            boolean dimension, List<Name> fragmentBy, List<SortItem> sortBy, Command.@Nullable OnCommit onCommit) {}

    /// `sql` is the text of `query`.
    record CreateView(DottedName name, List<Name> columns, Query query, String sql, boolean replace)
            implements SqlStatement {}

    /// `sql` is the text of `query`.
    record Declare(Name name, Query query, String sql, boolean hold) implements SqlStatement {}

    /// `query` is that of AS, whose text is among the options.
    record CreateImport(
            Name name,
            boolean ifNotExists,
            DottedName into,
            List<Command.Option> options,
            @Nullable Query query) implements SqlStatement {}

    /// ANALYZE or VACUUM, as `tag` says.
    record Analyze(String tag, List<DottedName> tables) implements SqlStatement {}

    record CreateSchema(
            Name name, boolean ifNotExists, @Nullable Name owner) implements SqlStatement {}

    record OfAccess(AccessStatement statement) implements SqlStatement {}

    record Drop(Kind kind, List<DottedName> names, boolean ifExists, boolean cascade) implements SqlStatement {
        public enum Kind {
            TABLE,
            VIEW,
            SCHEMA
        }
    }
}
