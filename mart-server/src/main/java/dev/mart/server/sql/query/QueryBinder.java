package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns a query into a logical plan.
public final class QueryBinder {
    private final Environment environment;

    public QueryBinder(Binding binding) {
        this(Environment.of(binding));
    }

    QueryBinder(Environment environment) {
        this.environment = environment;
    }

    public BoundQuery bind(Query query) {
        environment.binding().descend();
        environment.binding().countTerms(StatementLimits.TERMS_PER_QUERY);
        Environment inner = under(query.with()).environment;
        BoundQuery bound = switch (query.body()) {
            case Query.Select select -> new SelectBinder(inner, query, select).bind();
            case Query.Values values -> finish(inner, query, new QueryBinder(inner).values(values));
            case Query.SetOperation operation -> finish(inner, query, new SetOperationBinder(inner).bind(operation));
        };
        environment.binding().ascend();
        return bound;
    }

    /// A binder that also knows the queries that `with` names.
    public QueryBinder under(Query.@Nullable With with) {
        return with == null ? this : new QueryBinder(define(with));
    }

    Environment environment() {
        return environment;
    }

    /// Binds a term of INSERT's VALUES.
    public Operand value(Term term) {
        return environment.scope(Clause.VALUES).bind(term);
    }

    /// Binds a column's DEFAULT.
    public Operand defaultValue(Term term) {
        return environment.scope(Clause.DEFAULT).bind(term);
    }

    public static void checkRowLengths(Query.Values values) {
        for (List<Term> row : values.rows()) {
            if (row.size() != values.rows().getFirst().size()) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "VALUES lists must all be the same length")
                        .at(row.getFirst().start());
            }
        }
    }

    private Environment define(Query.With with) {
        Environment inner = environment;
        Set<String> defined = new HashSet<>();
        for (Query.CommonTable table : with.tables()) {
            Name name = table.name();
            if (!defined.add(name.text())) {
                throw SqlError.of(
                                SqlState.DUPLICATE_ALIAS,
                                "WITH query name \"%s\" specified more than once",
                                name.text())
                        .at(name.position());
            }
            // Each may read the one before it.
            StatementLimits.checkDepth(defined.size());
            QueryBinder binder =
                    new QueryBinder(with.recursive() ? withUnfinished(inner, with, defined.size() - 1) : inner);
            Binding.Repeatable<PlanNode> plan = environment
                    .binding()
                    .repeatable(() -> rename(binder.bind(table.query()).plan(), table));
            // Its terms enter the plan only where it is used.
            environment.binding().countCopies(-plan.terms());
            inner = inner.with(
                    name.text(),
                    new CommonTable.Bound(
                            name.text(), environment.binding().nextSharedId(), plan, environment.closure()));
        }
        return inner;
    }

    /// RECURSIVE is only refused if a query does name itself, or one that follows it.
    private static Environment withUnfinished(Environment environment, Query.With with, int first) {
        Environment inner = environment;
        for (Query.CommonTable table :
                with.tables().subList(first, with.tables().size())) {
            inner = inner.with(table.name().text(), _ -> {
                throw SqlError.unsupported("WITH RECURSIVE").at(with.position());
            });
        }
        return inner;
    }

    private static PlanNode rename(PlanNode plan, Query.CommonTable table) {
        String what = "WITH query \"" + table.name().text() + "\"";
        try {
            return Steps.rename(plan, FromBinder.aliases(Steps.names(plan), table.columns(), what));
        } catch (SqlError e) {
            throw e.at(table.name().position());
        }
    }

    private BoundQuery values(Query.Values values) {
        checkRowLengths(values);
        Scope scope = environment.scope(Clause.VALUES);
        List<List<Operand>> rows = values.rows().stream().map(scope::bind).toList();
        List<Column> columns = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        for (Operand first : rows.getFirst()) {
            int index = columns.size();
            SqlType type = scope.typing()
                    .common(rows.stream().map(row -> row.get(index)).toList(), "VALUES");
            columns.add(new Column("column" + (index + 1), type));
            results.add(Operand.of(new ColumnRef(index, type), first.position()));
        }
        List<List<Expression>> typed = rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> scope.typing()
                                .convert(row.get(i), columns.get(i).type()))
                        .toList())
                .toList();
        return new BoundQuery(new Values(columns, typed), results);
    }

    /// Orders and limits the rows of VALUES or a set operation.
    private static BoundQuery finish(Environment environment, Query query, BoundQuery body) {
        if (query.isBare()) {
            return body;
        }
        Scope scope = environment.scope(
                new Namespace(List.of(), Namespace.fieldsOf(body.plan().columns())), Clause.OUTPUT);
        SelectList list = new SelectList(scope, scope.expand(new Term.Star(List.of(), 0)));
        List<Sort.Key> order = list.order(query.order());
        list.firstHidden(query.order()).ifPresent(term -> {
            if (query.body() instanceof Query.SetOperation) {
                throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
                        .detail("Only result column names can be used, not expressions or functions.")
                        .hint("Add the expression/function to every SELECT, or move the UNION into a FROM clause.")
                        .at(term.start());
            }
        });
        list.columns()
                .forEach(column -> scope.placeholders().forEachIn(column, (_, position) -> {
                    throw SqlError.unsupported("ordering VALUES by an aggregate, a window or a series")
                            .at(position);
                }));
        PlanNode plan = new LimitBinder(scope, query).sortAndLimit(Steps.compute(body.plan(), list.columns()), order);
        return new BoundQuery(Steps.rename(plan, list.outputNames()), body.columns());
    }
}
