package dev.mart.server.sql.query;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes the small pieces of plan that several clauses need.
public final class Steps {
    private Steps() {}

    /// The input of a query without FROM.
    public static PlanNode oneRow() {
        return new Values(List.of(), List.of(List.of()));
    }

    public static Scan scan(TableDefinition table) {
        List<Column> columns =
                table.columns().stream().map(ColumnDefinition::column).toList();
        return new Scan(
                table.id(),
                table.qualifiedName().toString(),
                table.dimension(),
                IntStream.range(0, columns.size()).boxed().toList(),
                columns);
    }

    public static List<Expression> references(PlanNode plan) {
        List<SqlType> types = plan.types();
        return IntStream.range(0, types.size())
                .<Expression>mapToObj(i -> new ColumnRef(i, types.get(i)))
                .toList();
    }

    static List<String> names(PlanNode plan) {
        return plan.columns().stream().map(Column::name).toList();
    }

    /// Computes columns whose names no user will see.
    public static PlanNode compute(PlanNode input, List<Expression> expressions) {
        List<Column> columns = input.columns();
        List<String> names = expressions.stream()
                .map(expression -> expression instanceof ColumnRef column
                        ? columns.get(column.index()).name()
                        : OutputNames.ANONYMOUS)
                .toList();
        return new Project(input, expressions, names);
    }

    /// Adds columns after those of `input`.
    static PlanNode extend(PlanNode input, List<Expression> added) {
        return added.isEmpty()
                ? input
                : compute(
                        input,
                        Stream.concat(references(input).stream(), added.stream())
                                .toList());
    }

    /// The first columns of `input`, one for each of `names`.
    static PlanNode rename(PlanNode input, List<String> names) {
        return names(input).equals(names)
                ? input
                : new Project(input, references(input).subList(0, names.size()), names);
    }

    static Expression choose(Expression condition, Expression then, Expression otherwise) {
        return new Expression.Case(List.of(new Expression.When(condition, then)), otherwise, otherwise.type());
    }

    static PlanNode join(Join.Kind kind, PlanNode left, PlanNode right, Expression condition) {
        return new Join(kind, Join.Strategy.UNDECIDED, left, right, List.of(), condition);
    }

    static PlanNode distinct(PlanNode input) {
        return input.columns().isEmpty()
                ? new Limit(input, Constants.nullOf(SqlType.BIGINT), Constants.integer(1), false)
                : new Aggregate(input, ordinals(input), List.of());
    }

    static List<Integer> ordinals(PlanNode plan) {
        return IntStream.range(0, plan.columns().size()).boxed().toList();
    }

    /// Adds a BIGINT column for each of the ranking `functions`.
    static PlanNode rank(PlanNode input, List<Integer> partition, List<Sort.Key> order, WindowCall.Kind... functions) {
        List<WindowCall> calls = Stream.of(functions)
                .<WindowCall>map(kind -> new WindowCall.Positional(
                        kind, List.of(), Frame.DEFAULT, new Column(Ascii.toLowerCase(kind.name()), SqlType.BIGINT)))
                .toList();
        return new Window(input, partition, order, calls);
    }
}
