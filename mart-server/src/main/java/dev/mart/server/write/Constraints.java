package dev.mart.server.write;

import com.google.common.collect.Streams;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds NULLs where a table forbids them, and words violations as PostgreSQL does.
public final class Constraints {
    /// PostgreSQL shortens each value of a failing row to about this many characters.
    private static final int MAX_SHOWN_LENGTH = 64;

    private Constraints() {}

    /// Fails on the first row that has a NULL in a NOT NULL or primary key column.
    public static void checkNotNull(TableDefinition table, Batch rows) {
        int failingRow = rows.size();
        ColumnDefinition failingColumn = null;
        for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
            ColumnDefinition column = table.columns().get(ordinal);
            Vector values = rows.column(ordinal);
            boolean mayFail = (column.notNull() || table.primaryKey().contains(ordinal)) && Nulls.mayBeIn(values);
            for (int row = 0; mayFail && row < failingRow; row++) {
                if (values.isNull(row)) {
                    failingRow = row;
                    failingColumn = column;
                }
            }
        }
        if (failingColumn != null) {
            Stream<String> shown = format(table.types(), rows.row(failingRow)).map(Constraints::shorten);
            throw SqlError.of(
                            SqlState.NOT_NULL_VIOLATION,
                            "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                            failingColumn.name(),
                            table.name())
                    .detail("Failing row contains " + list(shown) + ".");
        }
    }

    static SqlError duplicateKey(TableDefinition table, List<Value> key) {
        String columns = list(table.primaryKey().stream()
                .map(ordinal -> table.columns().get(ordinal).name()));
        return SqlError.of(
                        SqlState.UNIQUE_VIOLATION,
                        "duplicate key value violates unique constraint \"%s_pkey\"",
                        table.name())
                .detail("Key " + columns + "=" + list(format(table.types(table.primaryKey()), key))
                        + " already exists.");
    }

    private static Stream<String> format(List<SqlType> types, List<Value> values) {
        return Streams.zip(types.stream(), values.stream(), TextOutput::format);
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_SHOWN_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_LENGTH)) + "...";
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }
}
