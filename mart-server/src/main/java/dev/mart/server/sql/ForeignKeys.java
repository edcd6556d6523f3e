package dev.mart.server.sql;

import com.google.common.collect.ImmutableMultiset;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.TableElement;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Binds foreign keys, which are recorded for the tools that draw a schema or suggest joins, and never enforced.
public final class ForeignKeys {
    private final Binding binding;

    ForeignKeys(Binding binding) {
        this.binding = binding;
    }

    public static SqlError notice(ForeignKey key) {
        return SqlError.of(
                SqlState.SUCCESSFUL_COMPLETION, "foreign key \"%s\" is recorded but not enforced", key.name());
    }

    /// A further key for `table`, which need not exist yet.
    ForeignKey bind(TableDefinition table, TableElement.References written) {
        TableDefinition target = target(table, written.table());
        List<Integer> columns = ordinals(table, written.columns());
        List<Integer> referenced =
                written.referenced().isEmpty() ? target.primaryKey() : ordinals(target, written.referenced());
        if (referenced.isEmpty()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT, "there is no primary key for referenced table \"%s\"", target.name());
        }
        if (!ImmutableMultiset.copyOf(referenced).equals(ImmutableMultiset.copyOf(target.primaryKey()))) {
            throw SqlError.of(
                    SqlState.INVALID_FOREIGN_KEY,
                    "there is no unique constraint matching given keys for referenced table \"%s\"",
                    target.name());
        }
        if (columns.size() != referenced.size()) {
            throw SqlError.of(
                    SqlState.INVALID_FOREIGN_KEY,
                    "number of referencing and referenced columns for foreign key disagree");
        }
        String name = name(table, written);
        List<Integer> inKeyOrder = target.primaryKey().stream()
                .map(ordinal -> columns.get(referenced.indexOf(ordinal)))
                .toList();
        for (int i = 0; i < inKeyOrder.size(); i++) {
            checkTypes(
                    name,
                    table.columns().get(inKeyOrder.get(i)),
                    target.columns().get(target.primaryKey().get(i)));
        }
        return new ForeignKey(name, inKeyOrder, target.id());
    }

    private TableDefinition target(TableDefinition table, DottedName name) {
        if (!(binding.searchPath().including(table).require(new DottedName(name.parts(), 0)) instanceof Table target)) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "referenced relation \"%s\" is not a table", name.last());
        }
        return target.definition();
    }

    private static List<Integer> ordinals(TableDefinition table, List<Name> names) {
        return names.stream()
                .map(name -> table.ordinal(name.text())
                        .orElseThrow(() -> SqlError.of(
                                SqlState.UNDEFINED_COLUMN,
                                "column \"%s\" referenced in foreign key constraint does not exist",
                                name.text())))
                .toList();
    }

    private static String name(TableDefinition table, TableElement.References written) {
        Set<String> taken = table.foreignKeys().stream().map(ForeignKey::name).collect(Collectors.toSet());
        Name given = written.name();
        if (given != null && taken.contains(given.text())) {
            throw SqlError.of(
                    SqlState.DUPLICATE_OBJECT,
                    "constraint \"%s\" for relation \"%s\" already exists",
                    given.text(),
                    table.name());
        }
        String stem = given != null
                ? given.text()
                : table.name() + "_" + String.join("_", Name.texts(written.columns())) + "_fkey";
        String name = stem;
        for (int suffix = 1; taken.contains(name); suffix++) {
            name = stem + suffix;
        }
        return name;
    }

    private static void checkTypes(String key, ColumnDefinition column, ColumnDefinition referenced) {
        TypeKind from = column.type().kind();
        TypeKind to = referenced.type().kind();
        if (!from.isComparableWith(to)
                && !Coercions.allows(column.type(), referenced.type(), Coercions.Context.IMPLICIT)) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "foreign key constraint \"%s\" cannot be implemented", key)
                    .detail("Key columns \"%s\" and \"%s\" are of incompatible types: %s and %s."
                            .formatted(column.name(), referenced.name(), from.sqlName(), to.sqlName()));
        }
    }
}
