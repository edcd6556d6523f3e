package dev.mart.server.sql.syntax;

import java.util.List;

/// An item of GROUP BY. Wherever a term stands, a [Term.Row] is that many terms taken together.
public sealed interface GroupItem {
    record Plain(Term term) implements GroupItem {}

    record Rollup(List<Term> terms) implements GroupItem {}

    record Cube(List<Term> terms) implements GroupItem {}

    record Sets(List<GroupItem> sets) implements GroupItem {}
}
