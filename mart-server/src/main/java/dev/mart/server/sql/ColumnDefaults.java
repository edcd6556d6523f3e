package dev.mart.server.sql;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.Constants;
import dev.mart.server.sql.query.Operand;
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

    /// The default as the catalog keeps it once the column has `type`. Empty if it cannot be converted.
    Optional<Expression> retyped(ColumnDefinition column, SqlType type) {
        Expression value = of(column);
        if (value.equals(Constants.nullOf(column.type()))) {
            return Optional.of(Constants.nullOf(type));
        }
        Expression written = value instanceof Expression.Cast cast && !cast.explicit() ? cast.operand() : value;
        return binding.typing()
                .tryAssign(new Operand(written, false, 0), type)
                .map(converted -> column.deferredDefault()
                        .map(sql -> ColumnDefinition.defer(sql, type))
                        .orElse(converted));
    }

    private Expression bind(ColumnDefinition column, Term value) {
        return binding.typing().assign(new QueryBinder(binding).defaultValue(value), column, "default expression");
    }
}
