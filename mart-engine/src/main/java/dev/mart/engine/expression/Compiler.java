package dev.mart.engine.expression;

import com.google.common.collect.Lists;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.Parameter;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Casts;
import dev.mart.engine.function.Functions;
import dev.mart.engine.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Turns expressions into [Node]s.
///
/// @param maxColumns each largest part that reads this many columns or fewer is put in a [DictionaryNode]
record Compiler(int maxColumns) {
    static final Compiler WITH_DICTIONARIES = new Compiler(DictionaryNode.MAX_COLUMNS);

    static final Compiler PLAIN = new Compiler(0);

    Node compile(Expression expression) {
        if (expression instanceof Cast cast && Casts.changesNothing(cast)) {
            return compile(cast.operand());
        }
        if (maxColumns > 0 && !(expression instanceof ColumnRef)) {
            List<Integer> columns =
                    Expressions.columnsOf(expression).stream().boxed().toList();
            if (!columns.isEmpty() && columns.size() <= maxColumns && Functions.isDeterministic(expression)) {
                return new DictionaryNode(
                        columns,
                        new Compiler(columns.size() - 1).compile(Expressions.narrow(expression, columns)),
                        Expressions.anyMatch(expression, Compiler::growsWithNumber));
            }
        }
        return switch (expression) {
            case ColumnRef column -> new Node.Column(column.index());
            case Constant(Value value, SqlType type) -> new Node.Literal(FlatVector.of(type.layout(), List.of(value)));
            case Call call -> new Node.Application(Functions.kernel(call), compile(call.arguments()));
            case Cast cast -> new Node.Application(Casts.kernel(cast), List.of(compile(cast.operand())));
            case Comparison(var operator, var left, var right) ->
                new ComparisonNode(operator, compile(List.of(left, right)));
            case In in -> compileIn(in);
            case And and -> new ConnectiveNode(compile(and.operands()), false);
            case Or or -> new ConnectiveNode(compile(or.operands()), true);
            case Not not -> new Node.Negation(compile(not.operand()));
            case IsNull isNull -> new Node.NullTest(compile(isNull.operand()));
            case Case(var whens, var otherwise, var type) ->
                new CaseNode(
                        compile(Lists.transform(whens, When::condition)),
                        compile(Stream.concat(whens.stream().map(When::result), Stream.of(otherwise))
                                .toList()),
                        type.layout());
            case Coalesce(var operands, var type) -> new CoalesceNode(compile(operands), type.layout());
            case Parameter _, Expression.OuterRef _, Expression.Subquery _ ->
                throw new IllegalArgumentException("cannot evaluate " + expression);
        };
    }

    /// Whether a part makes text or digits from a number that comes from the rows.
    private static boolean growsWithNumber(Expression part) {
        return part instanceof Call call
                && (call.type().layout() == Layout.TEXT || call.type().layout() == Layout.DECIMAL)
                && call.arguments().stream()
                        .anyMatch(argument -> !(argument instanceof Constant)
                                && (argument.type().kind().isInteger()
                                        || argument.type().layout() == Layout.DECIMAL));
    }

    private List<Node> compile(List<Expression> expressions) {
        return expressions.stream().map(this::compile).toList();
    }

    private Node compileIn(In in) {
        Node operand = compile(in.operand());
        List<Value> constants = new ArrayList<>();
        List<Node> tests = new ArrayList<>();
        for (Expression candidate : in.candidates()) {
            if (candidate instanceof Constant constant) {
                constants.add(constant.value());
            } else {
                tests.add(new ComparisonNode(ComparisonOperator.EQUAL, List.of(operand, compile(candidate))));
            }
        }
        if (!constants.isEmpty()) {
            tests.addFirst(new InNode(operand, FlatVector.of(in.operand().type().layout(), constants)));
        }
        return tests.size() == 1 ? tests.getFirst() : new ConnectiveNode(tests, true);
    }
}
