package dev.mart.common.catalog;

import java.util.List;
import java.util.UUID;

/// Says that `columns` hold values of the primary key of `table`, in that key's order. Nothing enforces it, so only
/// clients may rely on it.
public record ForeignKey(String name, List<Integer> columns, UUID table) {
    public ForeignKey {
        columns = List.copyOf(columns);
    }
}
