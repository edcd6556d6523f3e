package dev.mart.common.message;

import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.UUID;

/// What a task needs to know of a table: the types of all its columns, and its parts from oldest to newest.
public record TableVersion(UUID id, List<SqlType> types, List<Part> parts) {
    public static TableVersion of(Table table) {
        return new TableVersion(table.definition().id(), table.definition().types(), table.parts());
    }
}
