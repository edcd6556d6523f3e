package dev.mart.server.imports;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.DateField;
import dev.mart.engine.value.IntervalParser;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The table that an import writes, with the columns that its options name.
///
/// @param key empty if rows are only told apart by all their values
public record Target(
        Table table, List<String> key, @Nullable ColumnDefinition watermark) {
    /// Fails unless the import can write the table as it is in `catalog`.
    public static Target of(Catalog catalog, QualifiedName name, ImportSpec spec) {
        Relation relation = catalog.relation(name)
                .orElseThrow(() -> SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name));
        if (!(relation instanceof Table table)) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a table", name);
        }
        TableDefinition definition = table.definition();
        List<String> key = spec.key().isEmpty()
                ? definition.primaryKey().stream()
                        .map(ordinal -> definition.columns().get(ordinal).name())
                        .toList()
                : spec.key().stream()
                        .map(column -> column(definition, column).name())
                        .toList();
        if (key.isEmpty() && spec.mode() == ImportSpec.Mode.UPSERT) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "an upsert needs a key, and table \"%s\" has no primary key",
                            name)
                    .hint("Name the columns in the option key.");
        }
        ColumnDefinition watermark = spec.watermark() == null ? null : column(definition, spec.watermark());
        if (watermark != null) {
            checkWatermark(watermark, spec.late());
        }
        return new Target(table, key, watermark);
    }

    /// The column that a source's column of this name fills. Letter case only counts where it has to.
    public ColumnDefinition column(String name) {
        return column(table.definition(), name);
    }

    private static ColumnDefinition column(TableDefinition table, String name) {
        return table.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .max(Comparator.comparing(column -> column.name().equals(name)))
                .orElseThrow(() -> SqlError.of(
                        SqlState.UNDEFINED_COLUMN,
                        "column \"%s\" of relation \"%s\" does not exist",
                        name,
                        table.name()));
    }

    /// Whether a watermark of this type is a number, rather than a time.
    public static boolean isNumber(SqlType type) {
        return type.kind().isInteger() || type.kind() == TypeKind.DECIMAL;
    }

    private static void checkWatermark(ColumnDefinition column, String late) {
        boolean valid;
        if (isNumber(column.type())) {
            valid = late.matches("\\d{1,38}(\\.\\d{1,38})?");
        } else if (EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ)
                .contains(column.type().kind())) {
            Value.Interval window = IntervalParser.parse(late, DateField.SECOND);
            valid = window.months() >= 0 && window.days() >= 0 && window.micros() >= 0;
        } else {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "watermark column \"%s\" has type %s",
                            column.name(),
                            column.type())
                    .hint("It must be an integer, a numeric, a date or a timestamp.");
        }
        if (!valid) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "late must be %s that is not negative",
                    isNumber(column.type()) ? "a number" : "an interval");
        }
    }
}
