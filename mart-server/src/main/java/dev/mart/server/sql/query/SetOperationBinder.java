package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds UNION, INTERSECT and EXCEPT.
final class SetOperationBinder {
    private final QueryBinder queries;
    private final Typing typing;

    SetOperationBinder(Environment environment) {
        queries = new QueryBinder(environment);
        typing = environment.typing();
    }

    /// A chain of operations leans to the left, and is bound in a loop so that its length does not count as
    /// depth.
    BoundQuery bind(Query.SetOperation last) {
        List<Query.SetOperation> chain = new ArrayList<>(List.of(last));
        while (chain.getLast().left().isBare() && chain.getLast().left().body() instanceof Query.SetOperation earlier) {
            chain.add(earlier);
        }
        BoundQuery rows = queries.bind(chain.getLast().left());
        for (Query.SetOperation operation : chain.reversed()) {
            rows = combine(operation, rows, queries.bind(operation.right()));
        }
        return rows;
    }

    private BoundQuery combine(Query.SetOperation operation, BoundQuery left, BoundQuery right) {
        String construct = operation.operator().name();
        if (left.columns().size() != right.columns().size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "each %s query must have the same number of columns", construct)
                    .at(
                            right.columns().isEmpty()
                                    ? 0
                                    : right.columns().getFirst().position());
        }
        List<String> names = Steps.names(left.plan());
        List<Column> columns = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            SqlType type =
                    typing.common(List.of(left.columns().get(i), right.columns().get(i)), construct);
            columns.add(new Column(names.get(i), type));
            results.add(Operand.of(new ColumnRef(i, type), left.columns().get(i).position()));
        }
        PlanNode first = convert(left, columns);
        PlanNode second = convert(right, columns);
        PlanNode rows = switch (operation.operator()) {
            case UNION ->
                new Union(
                        Stream.of(first, second)
                                .flatMap(input -> branches(input, operation.all()))
                                .toList(),
                        columns);
            case INTERSECT -> match(Join.Kind.SEMI, first, second, operation.all());
            case EXCEPT -> match(Join.Kind.ANTI, first, second, operation.all());
        };
        return new BoundQuery(operation.all() ? Steps.rename(rows, names) : Steps.distinct(rows), results);
    }

    private PlanNode convert(BoundQuery query, List<Column> columns) {
        List<Expression> values = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        typing.convert(query.columns().get(i), columns.get(i).type()))
                .toList();
        return values.equals(Steps.references(query.plan()))
                ? query.plan()
                : new Project(query.plan(), values, Steps.names(query.plan()));
    }

    /// A chain of unions becomes one, which removes duplicates once.
    private static Stream<PlanNode> branches(PlanNode input, boolean all) {
        return switch (input) {
            case Union union -> union.inputs().stream();
            case Aggregate(Union union, var keys, var calls, var _)
            when !all && calls.isEmpty() && keys.equals(Steps.ordinals(union)) -> union.inputs().stream();
            default -> Stream.of(input);
        };
    }

    /// With ALL, the copies of each row are numbered, so that each matches one copy on the other side.
    private static PlanNode match(Join.Kind kind, PlanNode left, PlanNode right, boolean all) {
        PlanNode first = all ? numberCopies(left) : left;
        List<SqlType> types = first.types();
        List<Expression> same = IntStream.range(0, types.size())
                .<Expression>mapToObj(i -> new Expression.Comparison(
                        ComparisonOperator.NOT_DISTINCT,
                        new ColumnRef(i, types.get(i)),
                        new ColumnRef(types.size() + i, types.get(i))))
                .toList();
        return Steps.join(kind, first, all ? numberCopies(right) : right, Expressions.allOf(same));
    }

    private static PlanNode numberCopies(PlanNode rows) {
        return Steps.rank(rows, Steps.ordinals(rows), List.of(), WindowCall.Kind.ROW_NUMBER);
    }
}
