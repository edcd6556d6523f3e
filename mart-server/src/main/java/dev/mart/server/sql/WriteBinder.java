package dev.mart.server.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.query.BoundQuery;
import dev.mart.server.sql.query.Operand;
import dev.mart.server.sql.query.QueryBinder;
import dev.mart.server.sql.query.Steps;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.Term;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds INSERT, TRUNCATE, and COPY of a table.
final class WriteBinder {
    private final Binding binding;
    private final ColumnDefaults defaults;

    private final QueryBinder queries;

    WriteBinder(Binding binding, QueryBinder queries) {
        this.queries = queries;
        this.binding = binding;
        defaults = new ColumnDefaults(binding);
    }

    /// The table that `statement` writes to.
    TableDefinition table(DottedName name, String statement) {
        if (!(binding.searchPath().require(name) instanceof Table target)) {
            throw SqlError.unsupported(statement + " a view").at(name.position());
        }
        return target.definition();
    }

    /// A whole row of the table, from `values` for the `columns`, or for its first if none is named.
    List<Expression> row(TableDefinition table, List<Name> columns, List<Term> values, Function<Term, Operand> binder) {
        List<Integer> targets = ordinals(table, columns);
        checkWidth(columns, targets, Lists.transform(values, Term::start));
        return complete(table, targets, operands(values, binder));
    }

    Command.Insert insert(SqlStatement.Insert insert) {
        TableDefinition table = table(insert.table(), "INSERT into");
        List<Integer> targets = ordinals(table, insert.columns());
        List<Column> columns =
                table.columns().stream().map(ColumnDefinition::column).toList();

        Query query = insert.rows();
        if (query == null) {
            return new Command.Insert(table, new Values(columns, List.of(complete(table, List.of(), List.of()))));
        }
        if (query.isBare() && query.body() instanceof Query.Values values) {
            QueryBinder.checkRowLengths(values);
            checkWidth(
                    insert.columns(),
                    targets,
                    values.rows().getFirst().stream().map(Term::start).toList());
            List<List<Expression>> rows = values.rows().stream()
                    .map(row -> complete(table, targets, operands(row, queries::value)))
                    .toList();
            return new Command.Insert(table, new Values(columns, rows));
        }
        BoundQuery rows = queries.bind(query);
        checkWidth(
                insert.columns(),
                targets,
                rows.columns().stream().map(Operand::position).toList());
        List<Expression> values = complete(
                table, targets, rows.columns().stream().map(Optional::of).toList());
        return new Command.Insert(
                table,
                new Project(
                        rows.plan(), values, columns.stream().map(Column::name).toList()));
    }

    /// The distinct tables that TRUNCATE or LOCK names.
    static List<TableDefinition> tables(Binding binding, List<DottedName> names) {
        Set<TableDefinition> tables = new LinkedHashSet<>();
        for (DottedName name : names) {
            if (!(binding.searchPath().require(new DottedName(name.parts(), 0)) instanceof Table table)) {
                throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a table", name.last());
            }
            tables.add(table.definition());
        }
        return List.copyOf(tables);
    }

    Command copy(SqlStatement.CopyTable copy) {
        Relation relation =
                binding.searchPath().require(new DottedName(copy.table().parts(), 0));
        if (!(relation instanceof Table target)) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot copy %s view \"%s\"",
                            copy.inward() ? "to" : "from",
                            copy.table().last())
                    .hint(copy.inward() ? null : "Try the COPY (SELECT ...) TO variant.");
        }
        TableDefinition table = target.definition();
        List<Integer> ordinals = ordinals(table, copy.columns());
        if (copy.inward()) {
            Map<Boolean, List<Command.Option>> options = copy.options().stream()
                    .collect(Collectors.partitioningBy(option -> option.name().equals("label")));
            return new Command.CopyFrom(
                    table,
                    ordinals,
                    table.columns().stream().map(defaults::of).toList(),
                    requireNonNull(options.get(false)),
                    label(requireNonNull(options.get(true))));
        }
        binding.noteRead(target);
        List<Expression> values = ordinals.stream()
                .<Expression>map(i -> new ColumnRef(i, table.columns().get(i).type()))
                .toList();
        List<String> names =
                ordinals.stream().map(i -> table.columns().get(i).name()).toList();
        return new Command.CopyTo(new Project(Steps.scan(table), values, names), copy.options());
    }

    /// A whole row of the table, from `values` for its first `targets` and defaults for what is empty or missing.
    private List<Expression> complete(TableDefinition table, List<Integer> targets, List<Optional<Operand>> values) {
        Expression[] row = new Expression[table.columns().size()];
        for (int i = 0; i < values.size(); i++) {
            int target = targets.get(i);
            values.get(i)
                    .ifPresent(value -> row[target] =
                            binding.typing().assign(value, table.columns().get(target), "expression"));
        }
        Arrays.setAll(row, i -> row[i] == null ? defaults.of(table.columns().get(i)) : row[i]);
        return List.of(row);
    }

    private static @Nullable String label(List<Command.Option> given) {
        if (given.size() > 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options");
        }
        if (given.size() == 1 && given.getFirst().values().size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "label requires a parameter");
        }
        return given.isEmpty() ? null : given.getFirst().values().getFirst();
    }

    /// Empty for DEFAULT.
    private static List<Optional<Operand>> operands(List<Term> values, Function<Term, Operand> binder) {
        return Lists.transform(
                values, term -> term instanceof Term.Default ? Optional.empty() : Optional.of(binder.apply(term)));
    }

    /// `positions` has one for each value in a row.
    private static void checkWidth(List<Name> columns, List<Integer> targets, List<Integer> positions) {
        if (positions.size() > targets.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more expressions than target columns")
                    .at(positions.get(targets.size()));
        }
        if (positions.size() < columns.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more target columns than expressions")
                    .at(columns.get(positions.size()).position());
        }
    }

    /// The places of the named columns, or of all if none is named.
    static List<Integer> ordinals(TableDefinition table, List<Name> written) {
        Set<Integer> ordinals = new LinkedHashSet<>();
        for (Name name : written) {
            if (!ordinals.add(ordinal(table, name))) {
                throw TableBinder.duplicateColumn(name.text()).at(name.position());
            }
        }
        return written.isEmpty()
                ? IntStream.range(0, table.columns().size()).boxed().toList()
                : List.copyOf(ordinals);
    }

    static int ordinal(TableDefinition table, Name name) {
        return table.ordinal(name.text())
                .orElseThrow(() -> SqlError.of(
                                SqlState.UNDEFINED_COLUMN,
                                "column \"%s\" of relation \"%s\" does not exist",
                                name.text(),
                                table.name())
                        .at(name.position()));
    }
}
