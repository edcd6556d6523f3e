package dev.mart.server.load;

import dev.mart.common.type.SqlType;
import org.jspecify.annotations.Nullable;

/// A column of a file.
///
/// @param index its place in a [Row]
/// @param declared its type, where the format has types
record Field(int index, String header, @Nullable SqlType declared) {}
