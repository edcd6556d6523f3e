package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.server.system.SystemTables.MART;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.catalog.ImportRun;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// `mart.imports` and `mart.import_runs`. They name sources and quote their errors, so only superusers may read them.
final class ImportViews {
    private record Entry(String name, ImportRun run) {
        @Nullable
        String failure(Function<ImportRun.Failure, @Nullable String> reader) {
            return run.failure() == null ? null : reader.apply(run.failure());
        }
    }

    private ImportViews() {}

    static SystemTable<?> imports() {
        return SystemTable.of(MART, "imports", ImportViews::visible)
                .column("name", TEXT, ImportInfo::name)
                .column("table_schema", TEXT, info -> info.into().schema())
                .column("table_name", TEXT, info -> info.into().name())
                .column("owner", TEXT, ImportInfo::owner)
                .column("paused", BOOLEAN, ImportInfo::paused)
                .column("watermark", TEXT, ImportInfo::watermark)
                .column("next_run", TIMESTAMPTZ, info -> time(info.nextRunAt()))
                .column(
                        "last_state",
                        TEXT,
                        info -> info.runs().isEmpty()
                                ? null
                                : word(info.runs().getFirst().state()))
                .column("has_password", BOOLEAN, ImportInfo::hasPassword)
                .column(
                        "options",
                        TEXT_ARRAY,
                        info -> info.options().entrySet().stream()
                                .map(option -> option.getKey() + "=" + option.getValue())
                                .toList());
    }

    static SystemTable<?> runs() {
        return SystemTable.of(
                        MART,
                        "import_runs",
                        directory -> visible(directory).stream()
                                .flatMap(info -> info.runs().stream().map(run -> new Entry(info.name(), run)))
                                .toList())
                .column("import", TEXT, Entry::name)
                .column("run", BIGINT, entry -> entry.run().id())
                .column("cause", TEXT, entry -> word(entry.run().cause()))
                .column("state", TEXT, entry -> word(entry.run().state()))
                .column("queued", TIMESTAMPTZ, entry -> time(entry.run().queuedAt()))
                .column("started", TIMESTAMPTZ, entry -> time(entry.run().startedAt()))
                .column("ended", TIMESTAMPTZ, entry -> time(entry.run().endedAt()))
                .column("rows", BIGINT, entry -> entry.run().rows())
                .column("watermark", TEXT, entry -> entry.run().watermark())
                .column(
                        "sqlstate",
                        TEXT,
                        entry -> entry.failure(failure -> failure.state().code()))
                .column("error", TEXT, entry -> entry.failure(ImportRun.Failure::message))
                .column("detail", TEXT, entry -> entry.failure(ImportRun.Failure::detail))
                .column("hint", TEXT, entry -> entry.failure(ImportRun.Failure::hint));
    }

    private static List<ImportInfo> visible(Directory directory) {
        if (!directory.rights().isSuperuser()) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "must be superuser to see imports");
        }
        return directory.server().imports();
    }

    private static String word(Enum<?> constant) {
        return Ascii.toLowerCase(constant.name());
    }

    private static @Nullable Instant time(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }
}
