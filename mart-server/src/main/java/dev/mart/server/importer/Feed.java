package dev.mart.server.importer;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import java.util.List;

/// Rows of a source that are ready to be read, once.
interface Feed {
    /// The target's columns that they fill, in their order.
    List<ColumnDefinition> columns();

    /// Adds them to a table that has those columns, and returns how many there were.
    long writeTo(QualifiedName table);
}
