package dev.mart.server.sql;

import dev.mart.common.type.SqlType;
import java.util.List;

/// A command, and the declared or inferred type of each of its parameters from `$1` on.
public record BoundStatement(Command command, List<SqlType> parameterTypes) {}
