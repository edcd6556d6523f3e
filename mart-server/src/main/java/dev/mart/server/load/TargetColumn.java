package dev.mart.server.load;

import dev.mart.common.type.SqlType;

/// A column of the table that is loaded.
public record TargetColumn(String name, SqlType type, boolean notNull) {}
