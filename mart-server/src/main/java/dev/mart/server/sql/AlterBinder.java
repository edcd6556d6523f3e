package dev.mart.server.sql;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.QuotingFunctions;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.Constants;
import dev.mart.server.sql.query.Operand;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.TargetRows;
import dev.mart.server.sql.query.TypeNames;
import dev.mart.server.sql.syntax.Alteration;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.TableElement;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Binds ALTER TABLE, and the statements about indexes.
final class AlterBinder {
    private final Binding binding;
    private final List<SqlError> notices = new ArrayList<>();
    private boolean cascade;

    AlterBinder(Binding binding) {
        this.binding = binding;
    }

    Command alter(SqlStatement.AlterTable alter) {
        return ifFound(alter.table(), alter.ifExists(), "ALTER TABLE", relation -> {
            TableDefinition before = requireTable(relation);
            TableDraft draft = new TableDraft(before, binding.catalog().foreignKeys(before));
            alter.actions().forEach(action -> apply(action, draft));
            return new Command.AlterTable(
                    before, draft.definition(), draft.rewrittenRows().orElse(null), cascade, List.copyOf(notices));
        });
    }

    Command rename(SqlStatement.Rename rename) {
        String tag = rename.view() ? "ALTER VIEW" : "ALTER TABLE";
        return ifFound(rename.relation(), rename.ifExists(), tag, relation -> {
            if (rename.view() && !(relation instanceof View)) {
                throw SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "\"%s\" is not a view",
                        rename.relation().last());
            }
            return new Command.Rename(tag, relation, rename.name().text());
        });
    }

    Command createIndex(SqlStatement.CreateIndex create) {
        TableDefinition table = requireTable(
                binding.searchPath().require(new DottedName(create.table().parts(), 0)));
        TargetRows rows = TargetRows.of(new QueryBinder(binding), table, null);
        create.terms().forEach(term -> {
            var _ = rows.value(term);
        });
        return new Command.Skip(
                "CREATE INDEX",
                SqlError.of(
                                SqlState.SUCCESSFUL_COMPLETION,
                                "no index is made on \"%s\", because Mart needs none",
                                table.name())
                        .hint(
                                table.dimension()
                                        ? "A dimension is indexed in memory on the columns that it is joined by."
                                        : "Filters skip most of a table whose SORT BY begins with their column."));
    }

    private Command ifFound(DottedName written, boolean ifExists, String tag, Function<Relation, Command> binder) {
        DottedName name = new DottedName(written.parts(), 0);
        if (ifExists && binding.searchPath().find(name).isEmpty()) {
            return new Command.Skip(
                    tag,
                    SqlError.of(
                            SqlState.SUCCESSFUL_COMPLETION, "relation \"%s\" does not exist, skipping", name.last()));
        }
        return binder.apply(binding.searchPath().require(name));
    }

    private static TableDefinition requireTable(Relation relation) {
        if (!(relation instanceof Table table)) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is not a table",
                    relation.qualifiedName().name());
        }
        return table.definition();
    }

    private void apply(Alteration action, TableDraft draft) {
        TableDefinition table = draft.definition();
        switch (action) {
            case Alteration.AddColumn add -> addColumn(add, draft);
            case Alteration.AddConstraint(TableElement constraint) -> addConstraint(constraint, draft);
            case Alteration.DropColumn(Name column, boolean ifExists, boolean cascades) -> {
                cascade |= cascades;
                if (ifExists && table.ordinal(column.text()).isEmpty()) {
                    skip(
                            SqlState.SUCCESSFUL_COMPLETION,
                            "column \"%s\" of relation \"%s\" does not exist".formatted(column.text(), table.name()));
                } else {
                    draft.drop(WriteBinder.ordinal(table, column));
                }
            }
            case Alteration.DropConstraint drop -> dropConstraint(drop, draft);
            case Alteration.RenameColumn(Name column, Name name) -> {
                int ordinal = WriteBinder.ordinal(table, column);
                if (table.ordinal(name.text()).isPresent()) {
                    throw SqlError.of(SqlState.DUPLICATE_COLUMN, "%s", alreadyExists(name, table));
                }
                draft.rename(ordinal, name.text());
            }
            case Alteration.SetDefault(Name name, TableElement.Default value) -> {
                int ordinal = WriteBinder.ordinal(table, name);
                ColumnDefinition column = table.columns().get(ordinal);
                draft.setDefault(
                        ordinal,
                        value == null
                                ? Constants.nullOf(column.type())
                                : new ColumnDefaults(binding).define(column, value));
            }
            case Alteration.SetNotNull(Name column, boolean notNull) ->
                draft.setNotNull(WriteBinder.ordinal(table, column), notNull);
            case Alteration.SetType change -> setType(change, draft);
            case Alteration.SetLayout(boolean dimension, List<Name> fragmentBy) ->
                draft.setLayout(dimension, fragmentBy.isEmpty() ? List.of() : WriteBinder.ordinals(table, fragmentBy));
        }
    }

    private void addColumn(Alteration.AddColumn add, TableDraft draft) {
        TableDefinition table = draft.definition();
        Name name = add.column().name();
        if (table.ordinal(name.text()).isPresent()) {
            if (!add.ifNotExists()) {
                throw SqlError.of(SqlState.DUPLICATE_COLUMN, "%s", alreadyExists(name, table));
            }
            skip(SqlState.DUPLICATE_COLUMN, alreadyExists(name, table));
            return;
        }
        ColumnDefinition column = new TableBinder(binding).column(add.column(), table.qualifiedName());
        TypeNames.checkStorable(column.type());
        draft.add(column, new ColumnDefaults(binding).of(column));
        add.column().keys().forEach(key -> addConstraint(key, draft));
    }

    /// USING reads the row as it was before the statement.
    private void setType(Alteration.SetType change, TableDraft draft) {
        int ordinal = WriteBinder.ordinal(draft.definition(), change.column());
        ColumnDefinition old = draft.definition().columns().get(ordinal);
        SqlType type = TableBinder.columnType(change.type());
        TypeNames.checkStorable(type);
        Term using = change.using();
        Operand source = using == null
                ? new Operand(draft.value(ordinal), false, 0)
                : TargetRows.of(new QueryBinder(binding), draft.before(), null).transform(using);
        if (Expressions.anyMatch(source.expression(), Expression.Subquery.class::isInstance)) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot use subquery in transform expression")
                    .at(source.position());
        }
        Expression value = binding.typing()
                .tryAssign(source, type)
                .orElseThrow(() -> using == null
                        ? cannotCast("", old, type)
                                .hint("You might need to specify \"USING " + QuotingFunctions.identifier(old.name())
                                        + "::" + type + "\".")
                        : cannotCast("result of USING clause for ", old, type)
                                .hint("You might need to add an explicit cast."));
        Expression defaultValue =
                new ColumnDefaults(binding).retyped(old, type).orElseThrow(() -> cannotCast("default for ", old, type));
        draft.setType(
                ordinal, new ColumnDefinition(old.name(), type, old.notNull(), defaultValue), value, using == null);
    }

    private static SqlError cannotCast(String part, ColumnDefinition column, SqlType type) {
        return SqlError.of(
                SqlState.DATATYPE_MISMATCH,
                "%scolumn \"%s\" cannot be cast automatically to type %s",
                part,
                column.name(),
                type.kind().sqlName());
    }

    private void addConstraint(TableElement constraint, TableDraft draft) {
        switch (constraint) {
            case TableElement.PrimaryKey key ->
                draft.setPrimaryKey(WriteBinder.ordinals(draft.definition(), key.columns()));
            case TableElement.References references -> {
                ForeignKey key = new ForeignKeys(binding).bind(draft.definition(), references);
                draft.add(key);
                notices.add(ForeignKeys.notice(key));
            }
            case TableElement.Column _, TableElement.Like _ ->
                throw new IllegalArgumentException("a column is no constraint");
        }
    }

    private void dropConstraint(Alteration.DropConstraint drop, TableDraft draft) {
        TableDefinition table = draft.definition();
        String name = drop.constraint().text();
        if (draft.dropForeignKey(name)) {
            return;
        }
        if (!table.primaryKey().isEmpty() && name.equals(table.name() + "_pkey")) {
            throw SqlError.unsupported("dropping a primary key");
        }
        String missing = "constraint \"%s\" of relation \"%s\" does not exist".formatted(name, table.name());
        if (!drop.ifExists()) {
            throw SqlError.of(SqlState.UNDEFINED_OBJECT, "%s", missing);
        }
        skip(SqlState.SUCCESSFUL_COMPLETION, missing);
    }

    private static String alreadyExists(Name column, TableDefinition table) {
        return "column \"%s\" of relation \"%s\" already exists".formatted(column.text(), table.name());
    }

    private void skip(SqlState state, String reason) {
        notices.add(SqlError.of(state, "%s, skipping", reason));
    }
}
