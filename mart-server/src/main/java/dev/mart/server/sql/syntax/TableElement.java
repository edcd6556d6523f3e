package dev.mart.server.sql.syntax;

import java.util.List;

/// An item in the parentheses of CREATE TABLE.
public sealed interface TableElement {
    record Column(Name name, TypeName type, List<Constraint> constraints) implements TableElement {}

    /// What may follow a column's type.
    sealed interface Constraint {}

    /// After a column's type, it lists no columns.
    record PrimaryKey(List<Name> columns, int position) implements TableElement, Constraint {}

    record Nullability(boolean nullable, int position) implements Constraint {}

    /// `sql` is the text of `value`.
    record Default(Term value, String sql, int position) implements Constraint {}

    record Collation(DottedName name) implements Constraint {}
}
