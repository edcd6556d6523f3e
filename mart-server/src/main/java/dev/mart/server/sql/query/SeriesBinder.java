package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds the functions that give many rows. Each is a series, or a function of a series of numbers.
final class SeriesBinder {
    private final Scope scope;
    private final Term.Call call;
    private final Typing typing;
    private final Operators operators;

    SeriesBinder(Scope scope, Term.Call call) {
        this.scope = scope;
        this.call = call;
        typing = scope.typing();
        operators = new Operators(scope.binding());
    }

    /// Empty if the call is of no such function.
    Optional<Expression> bind(List<Operand> arguments) {
        return switch (call.name().last()) {
            case "generate_series" -> Optional.of(series(arguments));
            case "string_to_table" -> Optional.of(fields(texts(arguments)));
            case "regexp_split_to_table" -> Optional.of(pieces("regexp_split", SqlType.TEXT, texts(arguments)));
            case "regexp_matches" ->
                Optional.of(pieces("regexp_matches", SqlType.of(TypeKind.TEXT_ARRAY), texts(arguments)));
            case "unnest" -> Optional.of(elementAt(array(arguments, 1), numberOf(array(arguments, 1))));
            case "generate_subscripts" -> Optional.of(subscripts(arguments));
            case "_pg_expandarray" -> Optional.of(numberedElements(array(arguments, 1)));
            case "pg_partition_ancestors" -> Optional.of(nothing(SqlType.of(TypeKind.REGCLASS)));
            default -> Optional.empty();
        };
    }

    /// The session's time zone, if adding an interval to a value of `type` needs it.
    static @Nullable Expression zoneFor(SqlType type, Binding binding) {
        return type.kind() == TypeKind.TIMESTAMPTZ
                ? Constants.text(binding.zone().getId())
                : null;
    }

    private Expression series(List<Operand> arguments) {
        if (arguments.size() != 2 && arguments.size() != 3) {
            throw CallBinder.undefined(call, arguments);
        }
        if (arguments.stream().allMatch(Operand::untyped)) {
            throw CallBinder.ambiguous(call, arguments);
        }
        SqlType type = Stream.of(
                        SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC, SqlType.TIMESTAMP, SqlType.TIMESTAMPTZ)
                .filter(candidate -> takes(candidate, arguments))
                .findFirst()
                .orElseThrow(() -> CallBinder.undefined(call, arguments));
        Expression start = typing.convert(arguments.get(0), type);
        Expression stop = typing.convert(arguments.get(1), type);
        Expression step = arguments.size() == 2
                ? typing.cast(Constants.integer(1), type)
                : typing.convert(arguments.get(2), stepOf(type));
        return generate(start, stop, step);
    }

    private static boolean takes(SqlType type, List<Operand> arguments) {
        List<Operand> bounds = arguments.subList(0, 2);
        // Dates and untyped bounds go to the preferred type, which is the one with a time zone.
        boolean preferred = type.kind() != TypeKind.TIMESTAMP
                || bounds.stream().anyMatch(bound -> bound.expression().type().kind() == TypeKind.TIMESTAMP);
        return preferred
                && bounds.stream().allMatch(bound -> Typing.allows(bound, type, Coercions.Context.IMPLICIT))
                && (arguments.size() == 2
                        ? stepOf(type).equals(type)
                        : Typing.allows(arguments.get(2), stepOf(type), Coercions.Context.IMPLICIT));
    }

    private static SqlType stepOf(SqlType type) {
        return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ ? SqlType.INTERVAL : type;
    }

    /// Takes a string, a delimiter and perhaps the text that stands for NULL. A NULL delimiter gives each
    /// character.
    private Expression fields(List<Expression> arguments) {
        Expression text = arguments.get(0);
        Expression delimiter = arguments.get(1);
        Expression empty = Constants.text("");
        Expression one = Constants.integer(1);
        Expression length = operators.call("length", text);
        Expression removed = operators.call(
                "-", length, operators.call("length", operators.call("replace", text, delimiter, empty)));
        Expression count = Steps.choose(
                operators.call("=", delimiter, empty),
                one,
                operators.call("+", operators.call("/", removed, operators.call("length", delimiter)), one));
        Expression eachCharacter = new Expression.IsNull(delimiter);
        Expression few = new Expression.Or(
                List.of(eachCharacter, new Expression.IsNull(text), operators.call("=", text, empty)));
        Expression number = generate(one, Steps.choose(few, length, count), one);
        Expression field = Steps.choose(
                eachCharacter,
                operators.call("substr", text, number, one),
                operators.call("split_part", text, delimiter, number));
        return arguments.size() == 2
                ? field
                : Steps.choose(operators.call("=", field, arguments.get(2)), Constants.nullOf(SqlType.TEXT), field);
    }

    /// Takes a string, a pattern and perhaps flags. The engine has two functions that start with `prefix`: one
    /// counts the rows, and the other gives the row of a number.
    private Expression pieces(String prefix, SqlType type, List<Expression> arguments) {
        List<Expression> passed = new ArrayList<>(arguments);
        if (passed.size() == 2) {
            passed.add(Constants.text(""));
        }
        Expression one = Constants.integer(1);
        passed.add(generate(one, new Expression.Call(prefix + "_count", passed, SqlType.INTEGER), one));
        return new Expression.Call(prefix + "_part", passed, type);
    }

    /// The first of that many arguments, which must be an array.
    private Expression array(List<Operand> arguments, int count) {
        if (arguments.size() > count) {
            throw SqlError.unsupported(call.name() + " with more arguments").at(call.position());
        }
        if (arguments.size() < count
                || !arguments.getFirst().expression().type().kind().isArray()) {
            throw CallBinder.undefined(call, arguments);
        }
        return scope.once(arguments.getFirst(), call.name().last()).expression();
    }

    /// Counts an array's elements from 1.
    private Expression numberOf(Expression array) {
        return generate(Constants.integer(1), operators.call("cardinality", array), Constants.integer(1));
    }

    private Expression subscriptAt(Expression array, Expression number) {
        Expression one = Constants.integer(1);
        return operators.call("+", operators.call("array_lower", array, one), operators.call("-", number, one));
    }

    private Expression elementAt(Expression array, Expression number) {
        return new ArrayBinder(scope).element(array, subscriptAt(array, number));
    }

    private Expression subscripts(List<Operand> arguments) {
        Expression array = array(arguments, 2);
        Expression one = Constants.integer(1);
        Expression dimension = typing.argument(
                arguments.getLast(), SqlType.INTEGER, call.name().last());
        return subscriptAt(
                array,
                dimension.equals(one)
                        ? numberOf(array)
                        : generate(one, operators.call("array_length", array, dimension), one));
    }

    private Expression numberedElements(Expression array) {
        if (array.type().kind().element() != TypeKind.SMALLINT) {
            throw SqlError.unsupported("_pg_expandarray of " + array.type()).at(call.position());
        }
        Expression number = numberOf(array);
        Expression pair =
                ArrayBinder.of(List.of(elementAt(array, number), number), SqlType.of(TypeKind.NUMBERED_ELEMENT));
        return Steps.choose(new Expression.IsNull(number), Constants.nullOf(pair.type()), pair);
    }

    /// No rows.
    private Expression nothing(SqlType type) {
        var _ = generate(Constants.integer(1), Constants.integer(0), Constants.integer(1));
        return Constants.nullOf(type);
    }

    private List<Expression> texts(List<Operand> arguments) {
        if (arguments.size() < 2
                || arguments.size() > 3
                || !arguments.stream()
                        .allMatch(argument -> Typing.allows(argument, SqlType.TEXT, Coercions.Context.IMPLICIT))) {
            throw CallBinder.undefined(call, arguments);
        }
        return arguments.stream()
                .map(argument -> typing.convert(scope.once(argument, call.name().last()), SqlType.TEXT))
                .toList();
    }

    private Expression generate(Expression start, Expression stop, Expression step) {
        scope.clause().checkAllowsSeries(call.position());
        Placeholders.Generated series =
                new Placeholders.Generated(start, stop, step, zoneFor(start.type(), scope.binding()));
        // The arguments are copied into the call's value, so series within series would grow without bound.
        Stream.of(start, stop, step)
                .forEach(argument -> scope.placeholders().forEachIn(argument, (inner, position) -> {
                    if (inner instanceof Placeholders.Generated) {
                        throw SqlError.unsupported("a set-returning function within another")
                                .at(position);
                    }
                }));
        return scope.placeholders().add(series, call.position());
    }
}
