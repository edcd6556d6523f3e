package dev.mart.server.catalog;

import dev.mart.common.catalog.QualifiedName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What an administrator may see of a [StoredImport].
public record ImportInfo(
        String name,
        QualifiedName into,
        String owner,
        boolean paused,
        Map<String, String> options,
        boolean hasPassword,
        @Nullable String watermark,
        @Nullable Long nextRunAt,
        List<ImportRun> runs) {
    public static ImportInfo of(StoredImport stored, @Nullable String watermark) {
        return new ImportInfo(
                stored.name(),
                stored.into(),
                stored.owner(),
                stored.paused(),
                stored.options(),
                stored.sealedPassword() != null,
                watermark,
                stored.nextRunAt(),
                stored.runs());
    }
}
