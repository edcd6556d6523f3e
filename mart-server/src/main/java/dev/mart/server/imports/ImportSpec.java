package dev.mart.server.imports;

import dev.mart.server.catalog.StoredImport;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An import's options, checked and typed.
///
/// @param key empty to use the table's primary key
/// @param late how far below the watermark a row may still appear: a number or an interval, as the column needs
public record ImportSpec(
        ImportSource source,
        Mode mode,
        List<String> key,
        @Nullable String watermark,
        String late,
        @Nullable Schedule schedule,
        ZoneId zone) {
    public enum Mode {
        APPEND,
        UPSERT,
        REPLACE
    }

    public static ImportSpec of(StoredImport stored) {
        return new OptionReader(stored.options()).read(stored.sealedPassword() != null);
    }

    /// When the schedule is next due, in milliseconds since 1970.
    public @Nullable Long nextRunAfter(long now) {
        return schedule == null
                ? null
                : schedule.next(Instant.ofEpochMilli(now))
                        .map(Instant::toEpochMilli)
                        .orElse(null);
    }
}
