package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.engine.function.Functions;
import dev.mart.engine.function.Signature;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Chooses the overloads of operators and functions, and casts their operands.
final class Operators {
    private final Binding binding;
    private final Typing typing;

    Operators(Binding binding) {
        this.binding = binding;
        typing = binding.typing();
    }

    static Optional<ComparisonOperator> comparison(String symbol) {
        return Stream.of(ComparisonOperator.values())
                .filter(operator -> operator.symbol().equals(symbol))
                .findFirst();
    }

    Expression prefix(String symbol, Operand operand, int position) {
        return resolve(symbol, List.of(operand), position)
                .orElseThrow(() -> undefined(symbol + " " + operand.typeName(), position));
    }

    Expression infix(String symbol, Operand left, Operand right, int position) {
        Optional<ComparisonOperator> comparison = comparison(symbol);
        if (comparison.isPresent()) {
            return compare(comparison.get(), left, right, position);
        }
        return resolve(symbol, List.of(left, right), position)
                .orElseThrow(() -> undefined(left.typeName() + " " + symbol + " " + right.typeName(), position));
    }

    Expression.Comparison compare(ComparisonOperator operator, Operand left, Operand right, int position) {
        SqlType leftType = (left.untyped() ? right : left).expression().type();
        SqlType rightType = (right.untyped() ? left : right).expression().type();
        String symbol = operator == ComparisonOperator.NOT_DISTINCT ? "=" : operator.symbol();
        SqlType type = Coercions.comparisonType(leftType, rightType)
                .orElseThrow(() -> undefined(left.typeName() + " " + symbol + " " + right.typeName(), position));
        return new Expression.Comparison(operator, comparable(left, type), comparable(right, type));
    }

    /// The operand in a form that compares with values of `type`, cast only if it must be.
    Expression comparable(Operand operand, SqlType type) {
        SqlType plain = type.kind() == TypeKind.VARCHAR ? SqlType.TEXT : SqlType.of(type.kind());
        Expression value = typing.give(operand, plain);
        return value.type().kind().isComparableWith(type.kind()) ? value : typing.cast(value, plain);
    }

    /// Empty if no overload takes the operands.
    Optional<Expression> resolve(String name, List<Operand> operands, int position) {
        Optional<Signature> overload;
        try {
            overload = Functions.resolve(name, Operand.types(operands));
        } catch (SqlError ambiguous) {
            throw ambiguous.at(position);
        }
        return overload.map(signature -> {
            List<Expression> arguments = IntStream.range(0, operands.size())
                    .mapToObj(i ->
                            typing.give(operands.get(i), signature.parameters().get(i)))
                    .toList();
            Expression call = Functions.call(signature, arguments, binding.zone());
            if (call instanceof Expression.Call made && Functions.isVolatile(made)) {
                binding.countVolatileCall();
            }
            return call;
        });
    }

    /// A function or an operator that is known to take these arguments.
    Expression call(String name, Expression... arguments) {
        List<Operand> operands =
                Stream.of(arguments).map(argument -> Operand.of(argument, 0)).toList();
        return comparison(name)
                .<Expression>map(operator -> compare(operator, operands.getFirst(), operands.getLast(), 0))
                .or(() -> resolve(name, operands, 0))
                .orElseThrow();
    }

    private static SqlError undefined(String operation, int position) {
        return SqlError.of(SqlState.UNDEFINED_FUNCTION, "operator does not exist: %s", operation)
                .hint("No operator matches the given name and argument types. You might need to add explicit type"
                        + " casts.")
                .at(position);
    }
}
