package dev.mart.server.sql.query;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// All that a query can refer to outside its own FROM clause.
///
/// @param closure the way to the row around the nearest subquery or lateral join that the query is in
/// @param commonTables the queries that WITH has named
/// @param inView whether the query is the text of a view that the statement uses
record Environment(
        Binding binding,
        SearchPath path,
        @Nullable Closure closure,
        Map<String, CommonTable> commonTables,
        boolean inView) {
    static Environment of(Binding binding) {
        return new Environment(binding, binding.searchPath(), null, Map.of(), false);
    }

    Environment within(Closure inner) {
        return new Environment(binding, path, inner, commonTables, inView);
    }

    Environment with(String name, CommonTable table) {
        Map<String, CommonTable> tables = new HashMap<>(commonTables);
        tables.put(name, table);
        return new Environment(binding, path, closure, tables, inView);
    }

    /// A scope for terms that read no column of this query.
    Scope scope(Clause clause) {
        return scope(Namespace.EMPTY, clause);
    }

    Scope scope(Namespace names, Clause clause) {
        return new Scope(this, names, clause, new Placeholders(), Map.of());
    }

    Typing typing() {
        return binding.typing();
    }
}
