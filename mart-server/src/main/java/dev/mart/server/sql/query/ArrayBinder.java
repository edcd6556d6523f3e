package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Series;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.ArrayFunctions;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Term;
import java.util.List;
import java.util.Optional;

/// Binds the terms that make arrays and take them apart.
final class ArrayBinder {
    private final Scope scope;
    private final Typing typing;

    ArrayBinder(Scope scope) {
        this.scope = scope;
        typing = scope.typing();
    }

    static SqlType arrayOf(SqlType element) {
        return SqlType.of(element.kind()
                .array()
                .orElseThrow(() ->
                        SqlError.unsupported("an array of " + element.kind().sqlName())));
    }

    /// Text that [#ofItems] makes an array of, once it is joined with that of the other elements.
    static Expression item(Expression element) {
        var _ = arrayOf(element.type());
        return new Expression.Call(ArrayFunctions.ITEM, List.of(element), SqlType.TEXT);
    }

    static Expression ofItems(Expression items, SqlType type) {
        return new Expression.Call(ArrayFunctions.OF_ITEMS, List.of(items), type);
    }

    static Expression of(List<Expression> elements, SqlType type) {
        return ofItems(
                elements.isEmpty()
                        ? Constants.text("")
                        : new Expression.Call(
                                "concat",
                                elements.stream().map(ArrayBinder::item).toList(),
                                SqlType.TEXT),
                type);
    }

    /// `ARRAY[...]`.
    Expression construct(Term.Array array) {
        if (array.elements().isEmpty()) {
            throw SqlError.of(SqlState.INDETERMINATE_DATATYPE, "cannot determine type of empty array")
                    .hint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
                    .at(array.position());
        }
        List<Expression> elements = typing.unify(scope.bind(array.elements()), "ARRAY");
        return of(elements, arrayOf(elements.getFirst().type()));
    }

    /// `ARRAY[...]::type`, which casts each element on its own.
    Expression construct(Term.Array array, SqlType type) {
        SqlType element = SqlType.of(type.kind().element());
        return of(
                scope.bind(array.elements()).stream()
                        .map(operand -> typing.explicit(operand, element, operand.position()))
                        .toList(),
                type);
    }

    Expression subscript(Term.Subscript subscript) {
        Operand array = scope.bindList(subscript.array());
        if (!array.expression().type().kind().isArray()) {
            throw (array.expression().type().kind() == TypeKind.NAME
                            ? SqlError.unsupported("a subscript of a name")
                            : SqlError.of(
                                    SqlState.DATATYPE_MISMATCH,
                                    "cannot subscript type %s because it does not support subscripting",
                                    array.typeName()))
                    .at(array.position());
        }
        Operand index = scope.bind(subscript.index());
        if (!Typing.allows(index, SqlType.INTEGER, Coercions.Context.ASSIGNMENT)) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "array subscript must have type integer")
                    .at(index.position());
        }
        return element(array.expression(), typing.convert(index, SqlType.INTEGER));
    }

    Expression element(Expression array, Expression subscript) {
        SqlType element = SqlType.of(array.type().kind().element());
        return new Expression.Call(
                ArrayFunctions.ELEMENT, List.of(typing.cast(array, arrayOf(element)), subscript), element);
    }

    /// The only rows with fields are those that `_pg_expandarray` gives.
    Expression field(Operand row, String name) {
        if (row.expression().type().kind() != TypeKind.NUMBERED_ELEMENT) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "column notation .%s applied to type %s, which is not a composite type",
                            name,
                            row.typeName())
                    .at(row.position());
        }
        Expression pair = new Expression.Cast(row.expression(), SqlType.of(TypeKind.INTEGER_ARRAY), false);
        return switch (name) {
            case "x" -> typing.cast(element(pair, Constants.integer(1)), SqlType.SMALLINT);
            case "n" -> element(pair, Constants.integer(2));
            default ->
                throw SqlError.of(
                                SqlState.UNDEFINED_COLUMN, "could not identify column \"%s\" in record data type", name)
                        .at(row.position());
        };
    }

    /// `left symbol ANY (array)`, or ALL.
    Expression quantified(String symbol, Operand left, Operand right, boolean all, int position) {
        SqlType written = right.untyped()
                ? arrayOf(
                        left.expression().type().kind().isString()
                                ? SqlType.TEXT
                                : left.expression().type())
                : right.expression().type();
        if (!written.kind().isArray()) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "op ANY/ALL (array) requires array on right side")
                    .at(position);
        }
        Expression array = typing.give(right, written);
        SqlType element = SqlType.of(written.kind().element());
        Optional<SqlType> compared = Coercions.comparisonType(
                        left.untyped() ? element : left.expression().type(), element)
                .filter(type -> (type.kind() == TypeKind.TIMESTAMPTZ) == (element.kind() == TypeKind.TIMESTAMPTZ));
        if (compared.isPresent() && symbol.equals(all ? "<>" : "=")) {
            List<Expression> arguments =
                    List.of(typing.convert(left, compared.get()), typing.cast(array, arrayOf(compared.get())));
            return Predicates.negate(new Expression.Call(ArrayFunctions.EQUALS_ANY, arguments, SqlType.BOOLEAN), all);
        }
        Expression once =
                scope.once(Operand.of(array, right.position()), "ANY or ALL").expression();
        Expression test = new SubqueryBinder(scope, closure -> rowsOf(closure.capture(once)), position)
                .quantified(symbol, List.of(left), all);
        return Steps.choose(new Expression.IsNull(once), Constants.nullOf(SqlType.BOOLEAN), test);
    }

    private PlanNode rowsOf(Expression array) {
        Operators operators = new Operators(scope.binding());
        Expression one = Constants.integer(1);
        PlanNode subscripts = new Series(
                Steps.oneRow(),
                operators.call("array_lower", array, one),
                operators.call("array_upper", array, one),
                one,
                null,
                new Column("subscript", SqlType.INTEGER));
        return Steps.compute(
                subscripts, List.of(element(array, Steps.references(subscripts).getFirst())));
    }
}
