package dev.mart.server.sql.syntax;

import java.util.List;
import java.util.stream.Stream;

/// An item of ORDER BY.
public record SortItem(Term term, boolean descending, boolean nullsFirst) {
    /// Gives each field of a row an item of its own. Within a row, NULL is always above other values.
    public static List<SortItem> flatten(List<SortItem> items) {
        return items.stream()
                .flatMap(item -> item.term instanceof Term.Row
                        ? Term.Row.flatten(item.term).stream()
                                .map(field -> new SortItem(field, item.descending, item.descending))
                        : Stream.of(item))
                .toList();
    }
}
