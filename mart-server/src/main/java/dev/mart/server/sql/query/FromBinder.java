package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.common.catalog.ViewSource;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.server.sql.SqlParser;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.From;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.system.SystemTable;
import dev.mart.server.system.SystemTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds a FROM clause.
final class FromBinder {
    /// Rows, and the names of their columns. A join may have columns that no name refers to.
    record Source(PlanNode plan, int width, Namespace names) {
        static Source of(PlanNode plan, Namespace names) {
            return new Source(plan, plan.columns().size(), names);
        }
    }

    private final Environment environment;
    /// The left sides of the joins around this item, which it can see if it is LATERAL.
    private final List<Closure> leftSides;

    FromBinder(Environment environment) {
        this(environment, List.of());
    }

    private FromBinder(Environment environment, List<Closure> leftSides) {
        this.environment = environment;
        this.leftSides = leftSides;
    }

    Source bind(List<From> items) {
        return items.stream()
                .reduce((left, right) -> new From.Join(Join.Kind.INNER, left, right, new From.Cross()))
                .map(this::bind)
                .orElseGet(() -> new Source(Steps.oneRow(), 0, Namespace.EMPTY));
    }

    private Source bind(From item) {
        environment.binding().descend();
        Source source = switch (item) {
            case From.Table table -> table(table.name());
            case From.Subquery subquery -> {
                PlanNode plan = laterally(
                        subquery.lateral(),
                        () -> new QueryBinder(environment)
                                .bind(subquery.query())
                                .plan());
                yield Source.of(plan, new Namespace(List.of(), Namespace.fieldsOf(plan.columns())));
            }
            case From.Function function ->
                named(function.call().name().last(), laterally(true, () -> function(function)));
            case From.Aliased aliased -> aliased(aliased);
            case From.Join join -> join(join);
        };
        environment.binding().countTerms(source.width());
        environment.binding().ascend();
        return source;
    }

    private Source table(DottedName name) {
        CommonTable common =
                name.qualifier().isEmpty() ? environment.commonTables().get(name.last()) : null;
        if (common != null) {
            return named(name.last(), common.use(environment));
        }
        Optional<SystemTable<?>> system = environment.path().findSystemTable(name);
        if (system.isPresent()) {
            PlanNode rows = system.get().list(environment.binding().readDirectory());
            return Source.of(
                    rows,
                    Namespace.of(new Namespace.Range(
                            name.last(), system.get().name(), false, Namespace.fieldsOf(rows.columns()), List.of())));
        }
        Relation relation = environment.path().require(name);
        environment.binding().noteRead(relation);
        if (!environment.inView()) {
            environment.binding().dependOn(relation);
        }
        Optional<ViewSource> seen = environment.path().sourceOf(relation);
        return switch (relation) {
            case Table table ->
                seen.map(source -> TableSource.asSeen(name.last(), table.definition(), source))
                        .orElseGet(() -> TableSource.current(name.last(), table.definition()));
            case View view -> {
                PlanNode all = environment.binding().within(view, () -> view(view));
                // CREATE OR REPLACE may have added columns, which the views from before that must not see.
                PlanNode plan = seen.map(
                                source -> Steps.rename(all, Lists.transform(source.columns(), ViewSource.Place::name)))
                        .orElse(all);
                yield Source.of(
                        plan,
                        Namespace.of(new Namespace.Range(
                                name.last(),
                                environment.path().nameOf(view),
                                false,
                                Namespace.fieldsOf(plan.columns()),
                                List.of())));
            }
        };
    }

    private PlanNode view(View view) {
        Binding binding = environment.binding();
        Query query = ((SqlStatement.Select) SqlParser.parse(view.sql()).getFirst()).query();
        PlanNode plan = new QueryBinder(
                        new Environment(binding, SearchPath.of(binding.catalog(), view), null, Map.of(), true))
                .bind(query)
                .plan();
        if (!plan.types().equals(view.columns().stream().map(Column::type).toList())) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "the columns behind view \"%s\" have changed",
                            view.qualifiedName())
                    .hint("Drop the view and create it again.");
        }
        return Steps.rename(plan, view.columns().stream().map(Column::name).toList());
    }

    private PlanNode function(From.Function function) {
        Optional<SystemTable<?>> table =
                SystemTables.ofFunction(function.call().name().last());
        if (table.isPresent() && function.call().arguments().isEmpty() && !function.ordinality()) {
            return table.get().list(environment.binding().readDirectory());
        }
        Scope scope = environment.scope(Clause.FROM_FUNCTION);
        Expression call = scope.bind(function.call()).expression();
        Windowing series = new Windowing(scope.placeholders(), UnaryOperator.identity());
        PlanNode rows = series.plan(Steps.oneRow());
        String name = function.call().name().last();
        if (!function.ordinality()) {
            return new Project(rows, List.of(series.rewrite(call)), List.of(name));
        }
        PlanNode numbered = number(rows);
        return new Project(
                numbered,
                List.of(series.rewrite(call), Steps.references(numbered).getLast()),
                List.of(name, "ordinality"));
    }

    /// A series counts up or down from its start: the first key orders one that rises, and the second one that
    /// falls.
    private static PlanNode number(PlanNode rows) {
        if (!(rows instanceof Series series)) {
            return Steps.rank(rows, List.of(), List.of(), WindowCall.Kind.ROW_NUMBER);
        }
        Expression value = Steps.references(rows).getFirst();
        Expression rises = new Expression.Comparison(ComparisonOperator.GREATER, series.stop(), series.start());
        Expression rising = Steps.choose(rises, value, series.start());
        List<Sort.Key> order = List.of(new Sort.Key(1, false, false), new Sort.Key(0, true, false));
        return Steps.rank(Steps.extend(rows, List.of(rising)), List.of(), order, WindowCall.Kind.ROW_NUMBER);
    }

    private static Source named(String name, PlanNode plan) {
        return Source.of(plan, Namespace.of(new Namespace.Range(name, Namespace.fieldsOf(plan.columns()))));
    }

    private Source aliased(From.Aliased aliased) {
        Source source = bind(aliased.item());
        String alias = aliased.alias().text();
        List<Namespace.Field> fields = source.names().fields();
        List<Name> written = aliased.item() instanceof From.Function function
                        && SystemTables.ofFunction(function.call().name().last())
                                .isEmpty()
                        && aliased.columns().isEmpty()
                ? List.of(aliased.alias())
                : aliased.columns();
        List<String> names =
                aliases(fields.stream().map(Namespace.Field::name).toList(), written, "table \"" + alias + "\"");
        List<Namespace.Field> renamed = IntStream.range(0, fields.size())
                .mapToObj(i -> fields.get(i).renamed(names.get(i)))
                .toList();
        Namespace.Range range = new Namespace.Range(alias, renamed);
        if (aliased.item() instanceof From.Table) {
            Namespace.Range table = source.names().ranges().getFirst();
            range = new Namespace.Range(alias, table.relation(), true, renamed, table.primaryKey());
        }
        return new Source(source.plan(), source.width(), Namespace.of(range));
    }

    /// The `names`, with the first ones replaced by `aliases`.
    static List<String> aliases(List<String> names, List<Name> aliases, String owner) {
        if (aliases.size() > names.size()) {
            throw SqlError.of(
                    SqlState.INVALID_COLUMN_REFERENCE,
                    "%s has %d columns available but %d columns specified",
                    owner,
                    names.size(),
                    aliases.size());
        }
        return Stream.concat(aliases.stream().map(Name::text), names.stream().skip(aliases.size()))
                .toList();
    }

    private Source join(From.Join join) {
        Source left = bind(join.left());
        if (!mayBeLateral(join.right())) {
            return new JoinBinder(environment, join.kind(), left, bind(join.right()), List.of()).bind(join.match());
        }
        Closure closure = new Closure(environment.scope(left.names(), Clause.LATERAL));
        closure.setOpen(false);
        List<Closure> sides =
                ImmutableList.<Closure>builder().addAll(leftSides).add(closure).build();
        Source right = new FromBinder(environment.within(closure), sides).bind(join.right());
        List<Expression> arguments = closure.arguments();
        if (arguments.stream().allMatch(Expression.OuterRef.class::isInstance)) {
            PlanNode plan = Closure.mapOuterReferences(right.plan(), reference -> arguments.get(reference.index()));
            return new JoinBinder(
                            environment, join.kind(), left, new Source(plan, right.width(), right.names()), List.of())
                    .bind(join.match());
        }
        if (join.kind() == Join.Kind.RIGHT || join.kind() == Join.Kind.FULL) {
            ColumnRef column =
                    Iterables.filter(arguments, ColumnRef.class).iterator().next();
            String table = left.names().describe(column.index()).replaceFirst("\\..*", "");
            throw SqlError.of(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            "invalid reference to FROM-clause entry for table \"%s\"",
                            table)
                    .detail("The combining JOIN type must be INNER or LEFT for a LATERAL reference.")
                    .at(closure.outer().placeholders().position(column));
        }
        return new JoinBinder(environment, join.kind(), left, right, arguments).bind(join.match());
    }

    private static boolean mayBeLateral(From item) {
        return switch (item) {
            case From.Table _ -> false;
            case From.Subquery subquery -> subquery.lateral();
            case From.Function _ -> true;
            case From.Aliased aliased -> mayBeLateral(aliased.item());
            case From.Join join -> mayBeLateral(join.left()) || mayBeLateral(join.right());
        };
    }

    private PlanNode laterally(boolean lateral, Supplier<PlanNode> binder) {
        leftSides.forEach(side -> side.setOpen(lateral));
        PlanNode plan = binder.get();
        leftSides.forEach(side -> side.setOpen(false));
        return plan;
    }
}
