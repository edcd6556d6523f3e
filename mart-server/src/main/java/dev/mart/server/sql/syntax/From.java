package dev.mart.server.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// An item of FROM.
public sealed interface From {
    /// A table, a view or a query named by WITH.
    record Table(DottedName name) implements From {}

    record Subquery(Query query, boolean lateral, int position) implements From {}

    record Function(Term.Call call, boolean ordinality) implements From {}

    record Aliased(From item, Name alias, List<Name> columns) implements From {}

    record Join(dev.mart.common.plan.Join.Kind kind, From left, From right, Match match) implements From {}

    /// How a join pairs rows.
    sealed interface Match {}

    record Cross() implements Match {}

    record Natural() implements Match {}

    record On(Term condition) implements Match {}

    record Using(List<Name> columns, @Nullable Name alias) implements Match {}
}
