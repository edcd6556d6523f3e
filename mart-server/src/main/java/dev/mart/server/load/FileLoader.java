package dev.mart.server.load;

import static java.util.stream.Collectors.joining;

import dev.mart.common.error.SqlError;
import dev.mart.engine.function.QuotingFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Loads files into a table, which it creates if there is none. All of it happens in the destination's open
/// transaction, which the caller commits.
public final class FileLoader {
    private static final int PREVIEW_ROWS = 20;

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
        long rows = 0;
        long rejectedRows = 0;
        List<String> skipped = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            DataFile file = files.get(i);
            // The files commit together, so a label of the whole load need only go with the first.
            String label = options.labelByContent() ? file.contentLabel() : i == 0 ? options.label() : null;
            try (CopyRows source = new CopyRows(file, columns, options, listener)) {
                OptionalLong copied = copy(table, file, source, label);
                if (copied.isEmpty() && !options.labelByContent()) {
                    return new LoadResult(
                            ddl, 0, 0, files.stream().map(DataFile::name).toList());
                }
                if (copied.isEmpty()) {
                    skipped.add(file.name());
                }
                rows += copied.orElse(0);
                rejectedRows += source.rejectedRows();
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

    private OptionalLong copy(TableName table, DataFile file, CopyRows source, @Nullable String label) {
        String columns = source.columns().stream()
                .map(column -> QuotingFunctions.identifier(column.name()))
                .collect(joining(", "));
        try {
            return destination.copyIn(
                    "COPY " + table + " (" + columns + ") FROM STDIN"
                            + (label == null ? "" : " (LABEL " + QuotingFunctions.literal(label) + ")"),
                    source);
        } catch (SqlError e) {
            throw file.about(e);
        }
    }

    /// Empty if there is no such table.
    private List<TargetColumn> columnsOf(TableName table) {
        return destination.query(table.columnsQuery()).stream()
                .map(row -> new TargetColumn(
                        row.get(0), TypeNames.parse(row.get(1)), row.get(2).equals("t")))
                .toList();
    }
}
