package dev.mart.server.sql;

import dev.mart.common.type.SqlType;
import dev.mart.server.system.ColumnOrigin;
import java.util.List;

/// A command, and the declared or inferred type of each of its parameters from `$1` on.
///
/// A `reusable` one holds for as long as the catalog's definitions, the role, `search_path` and `timezone` stay.
/// One that has taken in `now()` is only `reusableInTransaction`. Any other must be bound for each execution.
///
/// `origins` are those of a query's columns, and may be empty.
public record BoundStatement(
        Command command,
        List<SqlType> parameterTypes,
        boolean reusable,
        boolean reusableInTransaction,
        List<Read> reads,
        List<ColumnOrigin> origins) {}
