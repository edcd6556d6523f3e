package dev.mart.server.sql;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives a statement its meaning.
public final class Binder {
    private Binder() {}

    /// A parameter that is null in `declaredParameters`, or beyond its end, takes its type from where it is used.
    public static BoundStatement bind(
            ParsedStatement statement,
            Catalog catalog,
            List<@Nullable SqlType> declaredParameters,
            SessionContext session) {
        if (statement.endsTransaction()) {
            return new BoundStatement(new Command.Rollback(), List.of(), true);
        }
        throw SqlError.unsupported("SQL");
    }
}
