package dev.mart.server.session;

import static java.util.Objects.requireNonNull;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Binder;
import dev.mart.server.sql.BoundStatement;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.ParsedStatement;
import dev.mart.server.system.ColumnOrigin;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A parsed statement that can run many times. Its first binding fixes the types of its parameters and its result;
/// it is bound again whenever something that its meaning depends on has changed.
public final class Prepared {
    /// The message of the 0A000 that follows DDL which changed a statement's result.
    public static final String RESULT_CHANGED = "cached plan must not change result type";

    /// What text with no statement in it becomes.
    static final Prepared EMPTY = new Prepared("", null, List.of());

    private record Circumstances(Object definitions, String role, String searchPath, ZoneId zone) {
        static Circumstances of(Catalog catalog, BindingContext context) {
            return new Circumstances(
                    catalog.definitions(),
                    context.role(),
                    context.settings().get(Settings.SEARCH_PATH),
                    context.settings().get(Settings.TIME_ZONE));
        }
    }

    private record Binding(
            BoundStatement statement,
            Circumstances circumstances,
            Optional<List<Column>> columns,
            Instant transactionStart,
            List<ColumnOrigin> origins) {}

    private final String sql;
    private final @Nullable ParsedStatement statement;
    private final List<@Nullable SqlType> declaredTypes;
    private @Nullable Binding latest;

    Prepared(String sql, @Nullable ParsedStatement statement, List<@Nullable SqlType> declaredTypes) {
        this.sql = sql;
        this.statement = statement;
        this.declaredTypes = declaredTypes;
    }

    public List<SqlType> parameterTypes() {
        return latest == null ? List.of() : latest.statement().parameterTypes();
    }

    /// Empty if the statement returns no rows.
    public Optional<List<Column>> columns() {
        return latest == null ? Optional.empty() : latest.columns();
    }

    /// Has an entry for each of the [#columns], or none at all.
    public List<ColumnOrigin> origins() {
        return latest == null ? List.of() : latest.origins();
    }

    /// The text that the statement came in, with any others of its script.
    String sql() {
        return sql;
    }

    boolean isEmpty() {
        return statement == null;
    }

    boolean mendsTransaction() {
        return statement != null && statement.mendsTransaction();
    }

    boolean endsTransaction() {
        return statement != null && statement.endsTransaction();
    }

    /// Finds the types of the parameters and the result, or checks that they still hold.
    void refresh(Catalog catalog, BindingContext context) {
        if (latest == null || !latest.circumstances().equals(Circumstances.of(catalog, context))) {
            var _ = bound(catalog, context);
        }
    }

    /// The command for one execution, if the session may run it.
    Command bind(Catalog catalog, BindingContext context) {
        BoundStatement bound = bound(catalog, context);
        if (!endsTransaction()) {
            new Permissions(catalog, context).check(bound);
        }
        return bound.command();
    }

    private BoundStatement bound(Catalog catalog, BindingContext context) {
        Circumstances now = Circumstances.of(catalog, context);
        if (latest != null
                && isReusable(latest, context)
                && latest.circumstances().equals(now)) {
            return latest.statement();
        }
        List<@Nullable SqlType> types =
                latest == null ? declaredTypes : new ArrayList<@Nullable SqlType>(parameterTypes());
        BoundStatement bound = Binder.bind(requireNonNull(statement), catalog, types, context);
        Optional<List<Column>> columns = CommandRunner.columnsOf(bound.command(), context.cursors());
        if (latest != null && !columns.equals(latest.columns())) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, RESULT_CHANGED);
        }
        List<ColumnOrigin> origins = bound.command() instanceof Command.Fetch fetch && !fetch.skip()
                ? context.cursors().require(fetch.cursor()).prepared().origins()
                : bound.origins();
        latest = new Binding(bound, now, columns, context.transactionStart(), origins);
        return bound;
    }

    /// Other commands are rare, and those that create something need a fresh id each time.
    private static boolean isReusable(Binding binding, BindingContext context) {
        BoundStatement bound = binding.statement();
        return (bound.reusable()
                        || (bound.reusableInTransaction()
                                && binding.transactionStart().equals(context.transactionStart())))
                && (bound.command() instanceof Command.Query || bound.command() instanceof Command.Write);
    }
}
