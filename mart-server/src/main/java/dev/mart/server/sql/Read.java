package dev.mart.server.sql;

import dev.mart.common.catalog.Securable;
import org.jspecify.annotations.Nullable;

/// A table or view whose rows a statement reads.
///
/// @param through the view whose text names it, and whose owner must be allowed to read it; null if the statement does
public record Read(Securable relation, @Nullable Securable through) {}
