package dev.mart.server.backup;

import dev.mart.common.catalog.Table;
import java.util.LongSummaryStatistics;

/// What a backup holds, and how much of it a backup or restore had to copy.
public record BackupSummary(long catalogVersion, int tables, long rows, long copiedSegments, long copiedBytes) {
    static BackupSummary of(Manifest manifest, LongSummaryStatistics copiedSizes) {
        long rows = manifest.tables().stream().mapToLong(Table::rows).sum();
        return new BackupSummary(
                manifest.version(), manifest.tables().size(), rows, copiedSizes.getCount(), copiedSizes.getSum());
    }
}
