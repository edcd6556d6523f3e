package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.syntax.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Binds a query that is part of an expression.
final class SubqueryBinder {
    private final Operators operators;
    private final Typing typing;
    private final Closure closure;
    private final PlanNode plan;
    private final int position;

    SubqueryBinder(Scope scope, Query query, int position) {
        this(
                scope,
                closure -> new QueryBinder(scope.environment().within(closure))
                        .bind(query)
                        .plan(),
                position);
    }

    SubqueryBinder(Scope scope, Function<Closure, PlanNode> rows, int position) {
        if (scope.clause() == Clause.DEFAULT) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot use subquery in DEFAULT expression")
                    .at(position);
        }
        this.position = position;
        operators = new Operators(scope.binding());
        typing = scope.typing();
        closure = new Closure(scope);
        plan = rows.apply(closure);
    }

    Expression scalar() {
        return close(Expression.Subquery.Kind.SCALAR, plan, onlyType());
    }

    /// `ARRAY(query)`. A query that is `ordered` has its sort on top, but for a limit and the dropping of its keys.
    Expression array(boolean ordered) {
        SqlType type = ArrayBinder.arrayOf(onlyType());
        PlanNode rows = ordered && plan instanceof Project project ? project.input() : plan;
        List<Sort.Key> order = !ordered
                ? List.of()
                : switch (rows instanceof Limit limit ? limit.input() : rows) {
                    case Sort sort -> sort.keys();
                    default ->
                        throw SqlError.unsupported("ARRAY of a query with this kind of limit")
                                .at(position);
                };
        int width = rows.columns().size();
        PlanNode items = Steps.extend(
                rows, List.of(ArrayBinder.item(Steps.references(rows).getFirst()), Constants.text("")));
        AggregateCall join = new AggregateCall(
                AggregateCall.Kind.STRING_AGG,
                List.of(width, width + 1),
                false,
                order,
                new Column("array", SqlType.TEXT));
        Expression joined =
                close(Expression.Subquery.Kind.SCALAR, new Aggregate(items, List.of(), List.of(join)), SqlType.TEXT);
        return ArrayBinder.ofItems(new Expression.Coalesce(List.of(joined, Constants.text("")), SqlType.TEXT), type);
    }

    private SqlType onlyType() {
        if (plan.columns().size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "subquery must return only one column")
                    .at(position);
        }
        return plan.types().getFirst();
    }

    Expression exists() {
        return close(Expression.Subquery.Kind.EXISTS, plan, SqlType.BOOLEAN);
    }

    /// Compares `row` with the query's only row.
    Expression compareRow(String symbol, List<Operand> row) {
        return close(Expression.Subquery.Kind.SCALAR, testRows(symbol, row), SqlType.BOOLEAN);
    }

    /// A test holds for ALL rows unless it fails for ANY.
    Expression quantified(String symbol, List<Operand> left, boolean all) {
        Optional<ComparisonOperator> comparison = Operators.comparison(symbol)
                .map(operator -> all ? opposite(operator) : operator)
                .filter(operator -> left.size() == 1 || operator == ComparisonOperator.EQUAL);
        if (comparison.isEmpty()) {
            return Predicates.negate(
                    any(testRows(symbol, left), List.of(Constants.truth(!all)), ComparisonOperator.EQUAL), all);
        }
        List<Operand> right = columnsFor(left);
        ComparisonOperator written = Operators.comparison(symbol).orElseThrow();
        List<Expression.Comparison> tests = IntStream.range(0, left.size())
                .mapToObj(i -> operators.compare(written, left.get(i), right.get(i), position))
                .toList();
        List<Expression> columns =
                tests.stream().map(Expression.Comparison::right).toList();
        PlanNode rows = columns.equals(Steps.references(plan)) ? plan : Steps.compute(plan, columns);
        return Predicates.negate(
                any(rows, tests.stream().map(Expression.Comparison::left).toList(), comparison.get()), all);
    }

    /// A plan that gives the outcome of the test for each of the query's rows.
    private PlanNode testRows(String symbol, List<Operand> left) {
        List<Operand> inner = left.stream()
                .map(operand -> operand.untyped()
                        ? operand
                        : Operand.of(closure.capture(operand.expression()), operand.position()))
                .toList();
        Expression test = Predicates.compareRows(operators, symbol, inner, columnsFor(left), position);
        return Steps.compute(plan, List.of(typing.condition(Operand.of(test, position), "ANY or ALL")));
    }

    private List<Operand> columnsFor(List<Operand> left) {
        List<Expression> columns = Steps.references(plan);
        if (columns.size() != left.size()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "subquery has too %s columns",
                            columns.size() > left.size() ? "many" : "few")
                    .at(position);
        }
        return columns.stream().map(column -> Operand.of(column, position)).toList();
    }

    private Expression any(PlanNode rows, List<Expression> operands, ComparisonOperator operator) {
        return new Expression.Subquery(
                Expression.Subquery.Kind.ANY, rows, closure.arguments(), operands, operator, SqlType.BOOLEAN);
    }

    private Expression close(Expression.Subquery.Kind kind, PlanNode rows, SqlType type) {
        return new Expression.Subquery(kind, rows, closure.arguments(), List.of(), ComparisonOperator.EQUAL, type);
    }

    private static ComparisonOperator opposite(ComparisonOperator operator) {
        return switch (operator) {
            case EQUAL -> ComparisonOperator.NOT_EQUAL;
            case NOT_EQUAL -> ComparisonOperator.EQUAL;
            case LESS -> ComparisonOperator.GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> ComparisonOperator.GREATER;
            case GREATER -> ComparisonOperator.LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> ComparisonOperator.LESS;
            case NOT_DISTINCT -> throw new IllegalArgumentException("no symbol stands for " + operator);
        };
    }
}
