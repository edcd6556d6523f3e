package dev.mart.server.sql.query;

import java.util.UUID;

/// A table's column, by the block that it keeps whatever it is called.
record SourceColumn(UUID table, int block) {}
