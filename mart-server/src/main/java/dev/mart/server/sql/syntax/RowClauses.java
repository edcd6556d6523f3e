package dev.mart.server.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parts of the statements that change rows.
public final class RowClauses {
    private RowClauses() {}

    /// The table that a statement changes.
    public record Target(DottedName name, @Nullable Name alias) {}

    /// `column = value`, or `(columns) = value` if `listed`.
    public record Assignment(List<Name> columns, boolean listed, Term value) {}

    /// ON CONFLICT. It has `columns`, a `constraint` or neither, and no `assignments` for DO NOTHING.
    public record OnConflict(
            List<Name> columns,
            @Nullable Name constraint,
            List<Assignment> assignments,
            @Nullable Term where,
            int position) {}

    /// A WHEN clause of MERGE.
    public record When(boolean matched, @Nullable Term condition, Then action, int position) {}

    public sealed interface Then {}

    public record Update(List<Assignment> assignments) implements Then {}

    public record Delete() implements Then {}

    /// No `values` stand for DEFAULT VALUES.
    public record Insert(List<Name> columns, List<Term> values) implements Then {}

    public record Nothing() implements Then {}
}
