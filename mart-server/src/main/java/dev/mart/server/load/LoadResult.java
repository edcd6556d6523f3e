package dev.mart.server.load;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a load did. It counts once the caller has committed.
///
/// @param ddl the statement that created the table, or null if it was there
/// @param skipped the files whose label was loaded before
public record LoadResult(@Nullable String ddl, long rows, long rejectedRows, List<String> skipped) {}
