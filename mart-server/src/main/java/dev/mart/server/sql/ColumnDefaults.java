package dev.mart.server.sql;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.TableElement;
import dev.mart.server.sql.syntax.Term;
import java.util.Optional;

/// Binds the defaults of columns. One that reads the session, as `now()` does, is stored as its text and bound
/// again by each statement that needs it.
final class ColumnDefaults {

    private final Binding binding;

    ColumnDefaults(Binding binding) {
        this.binding = binding;
    }

    /// The default as the catalog keeps it.
    Expression define(ColumnDefinition column, TableElement.Default written) {
        int sessionReads = binding.sessionReads();
        Expression value = bind(column, written.value());
        if (Expressions.anyMatch(value, Expression.Parameter.class::isInstance)) {
            throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "a default cannot have parameters")
                    .at(written.value().start());
        }
        return binding.sessionReads() == sessionReads || written.value() instanceof Term.Text
                ? value
                : ColumnDefinition.defer(written.sql(), column.type());
    }

    /// The default as this statement must compute it.
    Expression of(ColumnDefinition column) {
        Optional<String> sql = column.deferredDefault();
        if (sql.isPresent()) {
            SqlStatement.Select select = (SqlStatement.Select)
                    SqlParser.parse("VALUES (" + sql.get() + ")").getFirst();
            return bind(
                    column,
                    ((Query.Values) select.query().body()).rows().getFirst().getFirst());
        }
        return column.defaultValue();
    }

    private Expression bind(ColumnDefinition column, Term value) {
        return binding.typing().assign(new QueryBinder(binding).defaultValue(value), column, "default expression");
    }
}
