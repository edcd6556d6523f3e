package dev.mart.server.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Doubles;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Table;
import dev.mart.server.catalog.Change;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.catalog.Znodes;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// How far an import has come. It is a mark of the table: it commits with the rows, and goes when they are truncated
/// or dropped.
///
/// @param run the last run to commit, which with `startedAt` tells a new leader whether an unfinished one did
/// @param rows how many that run added or changed
/// @param column the one that `watermark` is the highest imported value of
public record Progress(
        long run,
        long startedAt,
        long rows,
        @Nullable String column,
        @Nullable String watermark) {
    public static String markOf(String importName) {
        return "import:" + importName;
    }

    public static Optional<Progress> find(Catalog catalog, StoredImport stored) {
        return catalog.table(stored.into()).flatMap(table -> find(table, stored.name()));
    }

    public static Optional<Progress> find(Table table, String importName) {
        String key = markOf(importName);
        return Optional.ofNullable(table.marks().get(key))
                .map(mark -> Znodes.decode(key, mark.getBytes(UTF_8), Progress.class));
    }

    /// The catalog with no progress for the import, even on a table that has been renamed.
    static Catalog forget(Catalog catalog, String importName) {
        String key = markOf(importName);
        return Change.applyAll(
                catalog.tables().stream()
                        .filter(table -> table.marks().containsKey(key))
                        .map(table -> new Change.SetMark(
                                table.definition(), key, table.marks().get(key), null))
                        .toList(),
                catalog);
    }

    /// Whether the watermark is a value of `other`, which may have been given another type since.
    public boolean isIn(ColumnDefinition other) {
        return other.name().equals(column)
                && watermark != null
                && Target.isNumber(other.type()) == (Doubles.tryParse(watermark) != null);
    }

    public boolean isOf(ImportRun other) {
        return run == other.id() && Objects.equals(startedAt, other.startedAt());
    }

    public String encode() {
        return new String(Znodes.encode(this), UTF_8);
    }
}
