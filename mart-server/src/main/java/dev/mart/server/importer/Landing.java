package dev.mart.server.importer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.imports.ImportSpec;
import dev.mart.server.imports.Progress;
import dev.mart.server.imports.Target;
import dev.mart.server.write.TableLocks;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Puts one run's rows into the table. Unless they can go straight in, they are first written to a staging table,
/// which the same transaction drops, and compared with the table by SQL. So the workers do the comparing, spill if
/// they must, and nothing here grows with the source.
final class Landing {
    private final RunSession session;
    private final Target target;
    private final ImportSpec.Mode mode;
    private final QualifiedName table;
    private final String markName;
    private final @Nullable Window window;
    /// What the table's mark must still be at the commit.
    private @Nullable String mark;
    private @Nullable String watermark;
    private boolean truncated;
    private long rows;

    Landing(RunSession session, String importName, Target target, ImportSpec spec) {
        this.session = session;
        this.target = target;
        mode = spec.mode();
        table = target.table().qualifiedName();
        markName = Progress.markOf(importName);
        mark = target.table().marks().get(markName);
        ColumnDefinition column = target.watermark();
        watermark = Progress.find(target.table(), importName)
                .filter(before -> column != null && before.isIn(column))
                .map(Progress::watermark)
                .orElse(null);
        window = column == null || watermark == null ? null : Window.of(session, column, watermark, spec.late());
    }

    Target target() {
        return target;
    }

    boolean replaces() {
        return mode == ImportSpec.Mode.REPLACE;
    }

    /// Null if the whole source is to be read.
    @Nullable
    Window window() {
        return window;
    }

    void add(Feed feed) {
        if (replaces() && feed instanceof QueryFeed) {
            // The query may read the table, which must not be emptied before that.
            staged(feed, stage -> {
                truncate();
                insert(names(feed), "SELECT * FROM " + stage);
            });
        } else if (replaces()) {
            truncate();
            rows += feed.writeTo(table);
        } else if (target.watermark() == null && target.key().isEmpty()) {
            rows += feed.writeTo(table);
        } else {
            staged(feed, stage -> compare(stage, feed));
        }
    }

    /// Records with the commit what the run has done.
    Progress mark(ImportRun run) {
        ColumnDefinition column = target.watermark();
        Progress progress = new Progress(
                run.id(), requireNonNull(run.startedAt()), rows, column == null ? null : column.name(), watermark);
        session.step("move the watermark");
        session.transaction().setMark(target.table().definition(), markName, mark, progress.encode());
        return progress;
    }

    private void truncate() {
        if (!truncated) {
            session.execute("TRUNCATE " + Sql.name(table));
            truncated = true;
            mark = null;
        }
    }

    private void staged(Feed feed, Consumer<String> use) {
        QualifiedName stage = new QualifiedName(
                table.schema(), "import_" + UUID.randomUUID().toString().replace("-", ""));
        session.execute("CREATE TABLE %s (%s)"
                .formatted(
                        Sql.name(stage),
                        feed.columns().stream()
                                .map(column -> Sql.name(column.name()) + " " + column.type())
                                .collect(joining(", "))));
        var _ = feed.writeTo(stage);
        use.accept(Sql.name(stage));
        session.execute("DROP TABLE " + Sql.name(stage));
    }

    private void compare(String stage, Feed feed) {
        List<String> columns = names(feed);
        ColumnDefinition column = target.watermark();
        Stream.concat(target.key().stream(), Stream.ofNullable(column).map(ColumnDefinition::name))
                .distinct()
                .forEach(name -> requireValues(stage, columns, name));
        // What the comparison finds in the table must still be there at the commit.
        session.transaction().lock(target.table().definition(), TableLocks.Mode.CHANGE);
        String read = window == null
                ? stage
                : "(SELECT * FROM %s WHERE %s)"
                        .formatted(stage, window.holds(Sql.name(window.column().name())));
        if (mode == ImportSpec.Mode.UPSERT) {
            upsert(latestOfEachKey(read, columns), columns);
        } else if (!target.key().isEmpty()) {
            appendNewKeys(read, columns);
        } else {
            appendNewRows(read, columns, requireNonNull(column));
        }
        if (column != null) {
            String name = Sql.name(column.name());
            String higher = watermark == null ? "" : " WHERE " + name + " > " + Window.literal(column, watermark);
            watermark = highest(name, stage + higher).orElse(watermark);
        }
    }

    /// A row with no watermark would never be read again, and one with no key would be added by every run.
    private void requireValues(String stage, List<String> columns, String column) {
        String role = target.key().contains(column) ? "key" : "watermark";
        if (!columns.contains(column)) {
            throw lacking(role, column);
        }
        if (session.value("SELECT 1 FROM %s WHERE %s IS NULL LIMIT 1".formatted(stage, Sql.name(column)))
                .isPresent()) {
            throw SqlError.of(
                            SqlState.NOT_NULL_VIOLATION,
                            "the source has a null value in the %s column \"%s\"",
                            role,
                            column)
                    .hint("Import a query that fills it in, or leaves such rows out.");
        }
    }

    static SqlError lacking(String role, String column) {
        return SqlError.of(SqlState.UNDEFINED_COLUMN, "the source lacks the %s column \"%s\"", role, column);
    }

    /// With no key, equal rows are counted: those that the source has more often than the table are new.
    private void appendNewRows(String read, List<String> columns, ColumnDefinition column) {
        String name = Sql.name(column.name());
        String known =
                window != null ? window.last() : highest(name, Sql.name(table)).orElse(null);
        String select = "SELECT " + Sql.names(columns) + " FROM ";
        if (known == null) {
            insert(columns, select + read + " s");
            return;
        }
        String upToKnown = name + " <= " + Window.literal(column, known);
        insert(
                columns,
                "%s%s s WHERE %s EXCEPT ALL %s%s WHERE %s AND %s"
                        .formatted(
                                select,
                                read,
                                upToKnown,
                                select,
                                Sql.name(table),
                                upToKnown,
                                window == null ? "true" : window.holds(name)));
        insert(columns, "%s%s s WHERE %s > %s".formatted(select, read, name, Window.literal(column, known)));
    }

    private void appendNewKeys(String read, List<String> columns) {
        requireUniqueKeys(read);
        insert(
                columns,
                "SELECT * FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                        .formatted(read, Sql.name(table), sameKey()));
    }

    /// A source may be a log of changes, in which the watermark tells which is the last.
    private String latestOfEachKey(String read, List<String> columns) {
        ColumnDefinition column = target.watermark();
        if (column == null) {
            requireUniqueKeys(read);
            return read;
        }
        if (repeatedKey(read).isEmpty()) {
            return read;
        }
        String latest =
                "(SELECT DISTINCT %1$s FROM (SELECT *, rank() OVER (PARTITION BY %2$s ORDER BY %3$s DESC) AS mart_rank FROM %4$s s) s WHERE mart_rank = 1)"
                        .formatted(Sql.names(columns), Sql.names(target.key()), Sql.name(column.name()), read);
        requireUniqueKeys(latest);
        return latest;
    }

    /// Rows that are as they were are left alone, so reading a window again writes nothing.
    private void upsert(String read, List<String> columns) {
        List<String> values = columns.stream()
                .filter(column -> !target.key().contains(column))
                .toList();
        String update = values.isEmpty()
                ? ""
                : " WHEN MATCHED AND (%s) THEN UPDATE SET %s"
                        .formatted(
                                Sql.each(values, "t.%1$s IS DISTINCT FROM s.%1$s", " OR "),
                                Sql.each(values, "%1$s = s.%1$s", ", "));
        rows += session.update("MERGE INTO %s t USING %s s ON %s%s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
                .formatted(
                        Sql.name(table), read, sameKey(), update, Sql.names(columns), Sql.each(columns, "s.%s", ", ")));
    }

    private void requireUniqueKeys(String read) {
        repeatedKey(read).ifPresent(values -> {
            throw SqlError.of(SqlState.CARDINALITY_VIOLATION, "the source has several rows with one key")
                    .detail("Key (%s)=(%s) is repeated."
                            .formatted(String.join(", ", target.key()), String.join(", ", values)))
                    .hint("Only an upsert can choose between them, and only if their watermarks differ.");
        });
    }

    private Optional<List<String>> repeatedKey(String read) {
        return session.row("SELECT %1$s FROM %2$s s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
                .formatted(Sql.names(target.key()), read));
    }

    private Optional<String> highest(String column, String from) {
        return session.value("SELECT max(%1$s) FROM %2$s HAVING count(%1$s) > 0".formatted(column, from));
    }

    private String sameKey() {
        return Sql.each(target.key(), "t.%1$s = s.%1$s", " AND ");
    }

    private void insert(List<String> columns, String select) {
        rows += session.update("INSERT INTO %s (%s) %s".formatted(Sql.name(table), Sql.names(columns), select));
    }

    private static List<String> names(Feed feed) {
        return feed.columns().stream().map(ColumnDefinition::name).toList();
    }
}
