package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.system.ColumnOrigin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds a SELECT with the ORDER BY and limits that follow it. Clauses are bound in PostgreSQL's order, so that
/// of two mistakes the same one is reported.
final class SelectBinder {
    private final Query query;
    private final Query.Select select;
    private final Scope scope;
    private final PlanNode rows;

    SelectBinder(Environment environment, Query query, Query.Select select) {
        this.query = query;
        this.select = select;
        FromBinder.Source from = new FromBinder(environment).bind(select.from());
        rows = from.plan();
        scope = new Scope(
                environment,
                from.names(),
                Clause.OUTPUT,
                new Placeholders(from.width()),
                WindowBinder.define(select.windows()));
    }

    BoundQuery bind() {
        SelectList list = new SelectList(scope, outputs());
        Expression where = condition(select.where(), Clause.WHERE);
        Expression having = condition(select.having(), Clause.HAVING);
        List<Sort.Key> order = list.order(query.order());
        Query.GroupBy groupBy = select.groupBy();
        Numbering<Expression> keys = new Numbering<>();
        List<Set<Integer>> sets = groupBy == null
                ? List.of(Set.of())
                : GroupingSets.expand(groupBy, term -> keys.numberOf(list.groupKey(term)));
        UnaryOperator<PlanNode> distinct = distinct(list, order);
        scope.windows().values().forEach(new WindowBinder(scope)::bind);

        PlanNode plan = filter(scope.placeholders().withPrecomputed(rows), where);
        UnaryOperator<Expression> regroup = UnaryOperator.identity();
        if (groupBy != null || select.having() != null || scope.placeholders().needsGroups()) {
            Grouping grouping = new Grouping(scope, keys, sets);
            List<Expression> above = new ArrayList<>(list.columns());
            above.add(having);
            plan = grouping.plan(plan, above);
            plan = filter(plan, select.having() == null ? having : grouping.rewrite(having));
            regroup = grouping::rewrite;
        }
        Windowing windowing = new Windowing(scope.placeholders(), regroup);
        plan = windowing.plan(plan);

        List<String> names = new ArrayList<>(list.outputNames());
        names.addAll(Collections.nCopies(list.columns().size() - names.size(), OutputNames.ANONYMOUS));
        plan = distinct.apply(new Project(
                plan, list.columns().stream().map(windowing::rewrite).toList(), names));
        plan = Steps.rename(new LimitBinder(scope, query).sortAndLimit(plan, order), list.outputNames());
        return new BoundQuery(plan, results(list, keys), origins(list));
    }

    private List<ColumnOrigin> origins(SelectList list) {
        Map<Integer, ColumnOrigin> ofInput =
                scope.names().origins(scope.binding().catalog());
        return list.outputs().stream()
                .map(output -> output.operand().expression() instanceof ColumnRef column
                        ? ofInput.getOrDefault(column.index(), ColumnOrigin.NONE)
                        : ColumnOrigin.NONE)
                .toList();
    }

    private List<Output> outputs() {
        List<Output> outputs = new ArrayList<>();
        for (Query.Item item : select.items()) {
            if (item.term() instanceof Term.Star star
                    && star.qualifier().isEmpty()
                    && select.from().isEmpty()) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid")
                        .at(star.position());
            }
            outputs.addAll(scope.outputs(item));
        }
        return outputs;
    }

    /// A constant stays untyped unless it is grouped by, since a grouping set may make it NULL.
    private static List<Operand> results(SelectList list, Numbering<Expression> keys) {
        return IntStream.range(0, list.outputs().size())
                .mapToObj(i -> {
                    Operand output = list.outputs().get(i).operand();
                    boolean untyped = output.untyped() && keys.find(output.expression()) < 0;
                    return untyped
                            ? output
                            : Operand.of(new ColumnRef(i, output.expression().type()), output.position());
                })
                .toList();
    }

    private Expression condition(@Nullable Term term, Clause clause) {
        return term == null ? Expression.TRUE : scope.in(clause).condition(term, clause.name());
    }

    private static PlanNode filter(PlanNode input, Expression condition) {
        return condition.equals(Expression.TRUE) ? input : new Filter(input, condition);
    }

    /// What DISTINCT does to the plan that computes the list's columns.
    private UnaryOperator<PlanNode> distinct(SelectList list, List<Sort.Key> order) {
        List<Term> on = select.distinct();
        if (on == null) {
            return UnaryOperator.identity();
        }
        if (on.isEmpty()) {
            list.firstHidden(query.order()).ifPresent(term -> {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
                        .at(term.start());
            });
            return Steps::distinct;
        }
        List<Integer> columns =
                on.stream().map(term -> list.columnFor(term, "DISTINCT ON")).toList();
        List<Integer> leading = order.stream()
                .map(Sort.Key::column)
                .takeWhile(columns::contains)
                .toList();
        for (int i = 0; i < on.size() && leading.size() < order.size(); i++) {
            if (!leading.contains(columns.get(i))) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
                        .at(on.get(i).start());
            }
        }
        return plan -> {
            PlanNode numbered = Steps.rank(
                    plan,
                    columns.stream().distinct().toList(),
                    order.subList(leading.size(), order.size()),
                    WindowCall.Kind.ROW_NUMBER);
            return new Filter(
                    numbered,
                    new Expression.Comparison(
                            ComparisonOperator.EQUAL, Steps.references(numbered).getLast(), Constants.integer(1)));
        };
    }
}
