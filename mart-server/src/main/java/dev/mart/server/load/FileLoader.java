package dev.mart.server.load;

import static java.util.stream.Collectors.joining;

import dev.mart.common.error.SqlError;
import dev.mart.engine.function.QuotingFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Loads files into a table, which it creates if there is none. All of it happens in the destination's open
/// transaction, which the caller commits.
public final class FileLoader {
    private static final int PREVIEW_ROWS = 20;

    private record Copied(long rows, long rejectedRows) {}

    private final Destination destination;
    private final LoadOptions options;
    private final LoadListener listener;

    public FileLoader(Destination destination, LoadOptions options, LoadListener listener) {
        this.destination = destination;
        this.options = options;
        this.listener = listener;
    }

    public LoadResult load(TableName table, List<DataFile> files) {
        List<TargetColumn> columns = columnsOf(table);
        String ddl = null;
        if (columns.isEmpty()) {
            NewTable created = NewTable.infer(table, files, options, listener);
            columns = created.columns();
            ddl = created.ddl();
            var _ = destination.query(ddl);
        }
        Optional<TakenKeys> keys = listener.keepsRejects() ? TakenKeys.of(destination, table) : Optional.empty();
        long rows = 0;
        long rejectedRows = 0;
        List<String> skipped = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            DataFile file = files.get(i);
            // The files commit together, so a label of the whole load need only go with the first.
            String label = options.labelByContent() ? file.contentLabel() : i == 0 ? options.label() : null;
            Optional<Copied> copied;
            try {
                copied = keys.isPresent()
                        ? copyFreeKeys(table, columns, file, label, keys.get())
                        : copy(table, open(file, columns), label);
            } catch (SqlError e) {
                throw file.about(e);
            }
            if (copied.isPresent()) {
                rows += copied.get().rows();
                rejectedRows += copied.get().rejectedRows();
            } else if (options.labelByContent()) {
                skipped.add(file.name());
            } else {
                return new LoadResult(
                        ddl, 0, 0, files.stream().map(DataFile::name).toList());
            }
        }
        return new LoadResult(ddl, rows, rejectedRows, skipped);
    }

    /// Changes nothing. It does not find the rows that would break a key.
    public Preview preview(TableName table, DataFile file) {
        List<TargetColumn> existing = columnsOf(table);
        NewTable created = existing.isEmpty() ? NewTable.infer(table, List.of(file), options, listener) : null;
        try (CopyRows source = new CopyRows(file, created == null ? existing : created.columns(), options, listener)) {
            return source.preview(created == null ? null : created.ddl(), PREVIEW_ROWS);
        }
    }

    private FileRows open(DataFile file, List<TargetColumn> columns) {
        return CopyBatches.suits(file)
                ? new CopyBatches(file, columns, options, listener)
                : new CopyRows(file, columns, options, listener);
    }

    /// Closes `source`. Empty if the label was loaded before.
    private Optional<Copied> copy(TableName table, FileRows source, @Nullable String label) {
        try (source) {
            String columns = source.columns().stream()
                    .map(column -> QuotingFunctions.identifier(column.name()))
                    .collect(joining(", "));
            OptionalLong rows = destination.copyIn(
                    "COPY %s (%s) FROM STDIN (FORMAT %s%s)"
                            .formatted(table, columns, source.copyFormat(), labelOption(label)),
                    source);
            return rows.isPresent()
                    ? Optional.of(new Copied(rows.getAsLong(), source.rejectedRows()))
                    : Optional.empty();
        }
    }

    /// The label is claimed first, with no rows: every key of a file that was loaded before is taken.
    private Optional<Copied> copyFreeKeys(
            TableName table, List<TargetColumn> columns, DataFile file, @Nullable String label, TakenKeys keys) {
        if (destination
                .copyIn("COPY %s FROM STDIN (FORMAT text%s)".formatted(table, labelOption(label)), () -> null)
                .isEmpty()) {
            return Optional.empty();
        }
        long[] taken;
        try (CopyRows rows = new CopyRows(file, columns, options, new Scanning(listener))) {
            taken = keys.among(rows);
        }
        return copy(
                table,
                taken.length == 0 ? open(file, columns) : new CopyRows(file, columns, options, listener, taken),
                null);
    }

    private static String labelOption(@Nullable String label) {
        return label == null ? "" : ", LABEL " + QuotingFunctions.literal(label);
    }

    /// Hears a pass that the real one will repeat, and so passes on nothing but its progress.
    private record Scanning(LoadListener user) implements LoadListener {
        @Override
        public void progress(DataFile file, Phase phase, long rows, double fraction) {
            user.progress(file, Phase.SCANNING, rows, fraction);
        }

        @Override
        public void rejected(RejectedRow row) {}
    }

    /// Empty if there is no such table.
    private List<TargetColumn> columnsOf(TableName table) {
        return destination.query(table.columnsQuery()).stream()
                .map(row -> new TargetColumn(
                        row.get(0), TypeNames.parse(row.get(1)), row.get(2).equals("t")))
                .toList();
    }
}
