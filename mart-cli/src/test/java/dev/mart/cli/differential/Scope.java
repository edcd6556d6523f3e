package dev.mart.cli.differential;

import java.util.List;
import java.util.stream.Stream;

/// The columns that an expression may read: those of its own query, of which `keys` are the ones that tables are
/// fragmented on, and those of the queries around it.
record Scope(List<Term> own, List<Term> keys, List<Term> outer) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of());

    Scope beside(Scope other) {
        return new Scope(concat(own, other.own), concat(keys, other.keys), outer);
    }

    /// This scope as that of a subquery of `enclosing`.
    Scope within(Scope enclosing) {
        return new Scope(own, keys, concat(enclosing.own, enclosing.outer));
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
