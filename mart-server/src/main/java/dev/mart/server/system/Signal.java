package dev.mart.server.system;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.CatalogFunctions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The functions that act on a session. The engine can do nothing of the kind, so a call stands in the plan as one
/// that fails, until the session finds it among the query's own columns and takes it out.
public enum Signal {
    CANCEL("pg_cancel_backend"),
    TERMINATE("pg_terminate_backend");

    private final String function;

    Signal(String function) {
        this.function = function;
    }

    String function() {
        return function;
    }

    Expression call(Expression processId) {
        Expression misuse = Lookups.constant(function, TypeKind.TEXT);
        return new Expression.Call(CatalogFunctions.REFUSE, List.of(misuse, processId), SqlType.BOOLEAN);
    }

    /// The signal that `expression` sends, to the process that is its last operand.
    public static Optional<Signal> sentBy(Expression expression) {
        return expression instanceof Expression.Call call && call.function().equals(CatalogFunctions.REFUSE)
                ? Stream.of(values())
                        .filter(signal ->
                                signal.call(call.arguments().getLast()).equals(call))
                        .findFirst()
                : Optional.empty();
    }

    public static boolean isSentBy(String function) {
        return Stream.of(values()).anyMatch(signal -> signal.function.equals(function));
    }

    /// Refuses a statement unless all its `calls` are among the `columns` that it returns.
    public static void checkPlaces(int calls, List<Expression> columns) {
        if (calls
                != columns.stream().filter(column -> sentBy(column).isPresent()).count()) {
            throw SqlError.unsupported("signalling a session from anywhere but a column of a plain SELECT");
        }
    }
}
