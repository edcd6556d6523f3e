package dev.mart.server.copy;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import dev.mart.server.sql.Command;
import dev.mart.server.write.Constraints;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Makes whole rows of a table from the fields that COPY reads and the defaults of the other columns.
final class TableRows {
    /// Bounds the memory for defaults, of which a short line can call for many.
    private static final int MAX_VALUES_PER_BATCH = 1 << 20;

    private final TableDefinition table;
    private final List<ColumnDefinition> givenColumns;
    private final List<Function<Batch, Vector>> sources = new ArrayList<>();
    private final boolean omitsRequiredColumn;

    TableRows(Command.CopyFrom copy) {
        table = copy.table();
        givenColumns = copy.columns().stream().map(table.columns()::get).toList();
        boolean omitsRequired = false;
        for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
            int field = copy.columns().indexOf(ordinal);
            if (field >= 0) {
                sources.add(fields -> fields.column(field));
            } else {
                Expression value = ConstantFolder.fold(copy.defaults().get(ordinal), List.of());
                sources.add(Evaluator.of(value)::evaluate);
                omitsRequired |= table.columns().get(ordinal).notNull()
                        && value instanceof Expression.Constant constant
                        && constant.value().equals(Value.NULL);
            }
        }
        omitsRequiredColumn = omitsRequired;
    }

    /// The column of each field.
    List<ColumnDefinition> givenColumns() {
        return givenColumns;
    }

    /// Whether a NOT NULL column has neither a field nor a default, so that every row is bad.
    boolean omitsRequiredColumn() {
        return omitsRequiredColumn;
    }

    void checkNotNull(Batch fields) {
        Constraints.checkNotNull(table, complete(fields));
    }

    /// The most rows to [#complete] at once.
    int maxRows() {
        return MAX_VALUES_PER_BATCH / sources.size();
    }

    Batch complete(Batch fields) {
        return new Batch(sources.stream().map(source -> source.apply(fields)).toList(), fields.size());
    }
}
