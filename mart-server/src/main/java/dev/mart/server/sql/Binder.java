package dev.mart.server.sql;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Project;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.BoundQuery;
import dev.mart.server.sql.query.ParameterTypes;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.system.ColumnOrigin;
import dev.mart.server.system.Signal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives a statement its meaning.
public final class Binder {
    private final Binding binding;
    private List<ColumnOrigin> origins = List.of();

    private Binder(Binding binding) {
        this.binding = binding;
    }

    /// A parameter that is null in `declaredParameters`, or beyond its end, takes its type from where it is used.
    public static BoundStatement bind(
            ParsedStatement statement,
            Catalog catalog,
            List<@Nullable SqlType> declaredParameters,
            SessionContext session) {
        ParameterTypes parameters = new ParameterTypes(declaredParameters);
        Binding binding = new Binding(catalog, session, parameters);
        Binder binder = new Binder(binding);
        Command command = binder.bind((SqlStatement) statement);
        if (binding.signals() > 0) {
            Signal.checkPlaces(
                    binding.signals(), command instanceof Command.Query(Project root) ? root.expressions() : List.of());
        }
        List<SqlType> types = parameters.finish();
        if (parameters.hasWrongAssumption()) {
            return bind(statement, catalog, new ArrayList<>(types), session);
        }
        // A command that creates something has a fresh id for it, which a second execution must not share.
        boolean creates = command instanceof Command.CreateTable
                || command instanceof Command.CreateTableAs
                || command instanceof Command.CreateView
                || command instanceof Command.Explain;
        return new BoundStatement(
                command,
                types,
                binding.sessionReads() == 0 && !creates,
                binding.holdsForTransaction() && !creates,
                binding.reads(),
                command instanceof Command.Query ? binder.origins : List.of());
    }

    private Command bind(SqlStatement statement) {
        return switch (statement) {
            case SqlStatement.Direct direct -> direct.command();
            case SqlStatement.Select select -> {
                BoundQuery query = new QueryBinder(binding).bind(select.query());
                origins = query.origins();
                yield new Command.Query(query.plan());
            }
            case SqlStatement.RowChange change -> change(change, new QueryBinder(binding), List.of());
            case SqlStatement.With(Query.With tables, SqlStatement.RowChange change) ->
                change(change, new QueryBinder(binding).under(tables), List.of());
            case SqlStatement.Truncate truncate -> new Command.Truncate(WriteBinder.tables(binding, truncate.tables()));
            case SqlStatement.Lock lock ->
                new Command.Lock(WriteBinder.tables(binding, lock.tables()), lock.excludesWriters());
            case SqlStatement.AlterTable alter -> new AlterBinder(binding).alter(alter);
            case SqlStatement.Rename rename -> new AlterBinder(binding).rename(rename);
            case SqlStatement.CreateIndex create -> new AlterBinder(binding).createIndex(create);
            case SqlStatement.DropIndex _ ->
                new Command.Skip(
                        "DROP INDEX", SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "Mart keeps no indexes, skipping"));
            case SqlStatement.Declare declare -> {
                var _ = new QueryBinder(binding).bind(declare.query());
                yield new Command.Declare(
                        declare.name().text(),
                        new SqlStatement.Select(declare.query()),
                        declare.sql(),
                        binding.parameterTypes(),
                        declare.hold());
            }
            case SqlStatement.Explain explain -> explain(explain);
            case SqlStatement.OfAccess access -> new AccessBinder(binding).bind(access.statement());
            case SqlStatement.CopyTable copy -> new WriteBinder(binding, new QueryBinder(binding)).copy(copy);
            case SqlStatement.CopyQuery copy ->
                new Command.CopyTo(new QueryBinder(binding).bind(copy.query()).plan(), copy.options());
            case SqlStatement.CreateTable create -> new TableBinder(binding).create(create);
            case SqlStatement.CreateTableAs create -> new TableBinder(binding).createAs(create);
            case SqlStatement.CreateView create -> new SchemaBinder(binding).createView(create);
            case SqlStatement.CreateSchema create -> SchemaBinder.createSchema(create);
            case SqlStatement.CreateImport create -> new SchemaBinder(binding).createImport(create);
            case SqlStatement.Analyze analyze -> {
                analyze.tables().forEach(binding.searchPath()::require);
                yield new Command.Nothing(analyze.tag());
            }
            case SqlStatement.Drop drop -> new SchemaBinder(binding).drop(drop);
        };
    }

    private Command change(SqlStatement.RowChange change, QueryBinder queries, List<Query.Item> returning) {
        ModifyBinder binder = new ModifyBinder(binding, queries, returning);
        return switch (change) {
            case SqlStatement.Returning(SqlStatement.RowChange inner, List<Query.Item> items) ->
                change(inner, queries, items);
            case SqlStatement.Insert insert -> binder.insert(insert);
            case SqlStatement.Upsert upsert -> binder.upsert(upsert);
            case SqlStatement.Delete delete -> binder.delete(delete);
            case SqlStatement.Update update -> binder.update(update);
            case SqlStatement.Merge merge -> binder.merge(merge);
        };
    }

    /// The options that only choose how much PostgreSQL shows are accepted, and change nothing.
    private Command explain(SqlStatement.Explain explain) {
        boolean analyze = false;
        for (Command.Option option : explain.options()) {
            switch (option.name()) {
                case "analyze", "analyse" -> analyze = isOn(option);
                case "verbose", "costs", "buffers", "timing", "summary", "settings", "wal" -> isOn(option);
                case "format" -> {
                    if (!option.values().equals(List.of("text"))) {
                        throw SqlError.unsupported("EXPLAIN in a format other than text");
                    }
                }
                default ->
                    throw SqlError.of(SqlState.SYNTAX_ERROR, "unrecognized EXPLAIN option \"%s\"", option.name());
            }
        }
        Command command = bind(explain.statement());
        if (!(command instanceof Command.Query
                || command instanceof Command.Insert
                || command instanceof Command.Modify
                || command instanceof Command.CreateTableAs)) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "only a query, a change of rows or CREATE TABLE AS can be explained");
        }
        return new Command.Explain(command, analyze);
    }

    private static boolean isOn(Command.Option option) {
        return switch (Ascii.toLowerCase(String.join(",", option.values()))) {
            case "", "true", "on", "1" -> true;
            case "false", "off", "0" -> false;
            default -> throw SqlError.of(SqlState.SYNTAX_ERROR, "%s requires a Boolean value", option.name());
        };
    }
}
