package dev.mart.server.sql.syntax;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query with the clauses that any kind of body may have. As in PostgreSQL, parentheses do not separate these:
/// `(SELECT ... LIMIT 1) ORDER BY 1` is one query.
public record Query(
        @Nullable With with,
        Body body,
        List<SortItem> order,
        @Nullable Term offset,
        @Nullable Term limit,
        boolean withTies) {
    public sealed interface Body {}

    /// `distinct` is null without DISTINCT, and has the terms of DISTINCT ON.
    public record Select(
            @Nullable List<Term> distinct,
            List<Item> items,
            List<From> from,
            @Nullable Term where,
            @Nullable GroupBy groupBy,
            @Nullable Term having,
            List<NamedWindow> windows)
            implements Body {
        /// `SELECT * FROM table`.
        public static Select everything(From table, int position) {
            Item star = new Item(new Term.Star(List.of(), position), null);
            return new Select(null, List.of(star), List.of(table), null, null, null, List.of());
        }
    }

    public record Values(List<List<Term>> rows) implements Body {}

    public record SetOperation(SetOperator operator, boolean all, Query left, Query right) implements Body {}

    public enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    public record Item(Term term, @Nullable Name alias) {}

    public record GroupBy(List<GroupItem> items, boolean distinct) {}

    public record NamedWindow(Name name, WindowSpec window) {}

    public record With(List<CommonTable> tables, boolean recursive, int position) {}

    public record CommonTable(Name name, List<Name> columns, Query query) {}

    public static Query of(Body body) {
        return new Query(null, body, List.of(), null, null, false);
    }

    /// Whether there is nothing but the body.
    public boolean isBare() {
        return with == null && order.isEmpty() && offset == null && limit == null;
    }

    public Query with(With tables) {
        checkAbsent(with == null, "WITH", tables.position());
        return new Query(tables, body, order, offset, limit, withTies);
    }

    public Query orderBy(List<SortItem> items) {
        checkAbsent(order.isEmpty(), "ORDER BY", items.getFirst().term().start());
        return new Query(with, body, items, offset, limit, withTies);
    }

    public Query offset(Term count) {
        checkAbsent(offset == null, "OFFSET", count.start());
        return new Query(with, body, order, count, limit, withTies);
    }

    public Query limit(Term count, boolean ties) {
        checkAbsent(limit == null, "LIMIT", count.start());
        if (ties && order.isEmpty()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause");
        }
        return new Query(with, body, order, offset, count, ties);
    }

    private static void checkAbsent(boolean absent, String clause, int position) {
        if (!absent) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "multiple %s clauses not allowed", clause)
                    .at(position);
        }
    }
}
