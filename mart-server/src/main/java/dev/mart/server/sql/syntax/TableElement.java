package dev.mart.server.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An item in the parentheses of CREATE TABLE.
public sealed interface TableElement {
    record Column(Name name, TypeName type, List<Constraint> constraints) implements TableElement {
        /// The keys among its constraints, as they would be written on their own.
        public List<TableElement> keys() {
            List<TableElement> keys = new ArrayList<>();
            for (Constraint constraint : constraints) {
                if (constraint instanceof PrimaryKey key) {
                    keys.add(new PrimaryKey(List.of(name), key.position()));
                } else if (constraint instanceof References key) {
                    keys.add(new References(key.name(), List.of(name), key.table(), key.referenced()));
                }
            }
            return keys;
        }
    }

    /// The columns of `source`, perhaps with their `defaults` and its `primaryKey`.
    record Like(DottedName source, boolean defaults, boolean primaryKey) implements TableElement {}

    /// What may follow a column's type.
    sealed interface Constraint {}

    /// After a column's type, it lists no columns.
    record PrimaryKey(List<Name> columns, int position) implements TableElement, Constraint {}

    /// A foreign key. After a column's type, it lists no `columns`; without `referenced`, it is to the primary key.
    record References(@Nullable Name name, List<Name> columns, DottedName table, List<Name> referenced)
            implements TableElement, Constraint {}

    record Nullability(boolean nullable, int position) implements Constraint {}

    /// `sql` is the text of `value`.
    record Default(Term value, String sql, int position) implements Constraint {}

    record Collation(DottedName name) implements Constraint {}
}
