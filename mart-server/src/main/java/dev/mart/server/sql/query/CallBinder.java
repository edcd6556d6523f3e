package dev.mart.server.sql.query;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.CatalogFunctions;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.system.Signal;
import dev.mart.server.system.SystemFunctions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Finds out what kind of function a call names, and binds those that take one row at a time.
final class CallBinder {
    private static final ImmutableList<String> INTERVAL_FIELDS =
            ImmutableList.of("years", "months", "weeks", "days", "hours", "mins", "secs");

    private final Scope scope;
    private final Term.Call call;
    private final String name;
    private final Typing typing;
    private final Operators operators;

    CallBinder(Scope scope, Term.Call call) {
        this.scope = scope;
        this.call = call;
        name = call.name().last();
        typing = scope.typing();
        operators = new Operators(scope.binding());
    }

    Expression bind() {
        Optional<String> schema = SearchPath.schemaOf(call.name())
                .filter(written -> !written.equals(name.startsWith("_pg_") ? "information_schema" : "pg_catalog"));
        if (schema.isPresent()) {
            throw scope.binding().catalog().schemas().contains(schema.get())
                    ? undefined(call, scope.bind(call.arguments()))
                    : SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema.get())
                            .at(call.position());
        }
        if (AggregateFunctions.exists(name)) {
            return AggregateBinder.bind(scope, call);
        }
        if (WindowBinder.isWindowFunction(name)) {
            return new WindowBinder(scope).positional(call);
        }
        Expression result = name.equals("grouping") ? AggregateBinder.bindGrouping(scope, call) : scalar();
        checkPlain();
        return result;
    }

    private Expression scalar() {
        if (name.equals("nullif") && call.arguments().size() == 2) {
            return nullIf(
                    scope.bindRepeated(call.arguments().getFirst(), 2),
                    scope.bind(call.arguments().getLast()));
        }
        List<Operand> arguments = switch (name) {
            case "make_interval" -> scope.bind(intervalFields());
            case "unnest" -> call.arguments().stream().map(scope::bindList).toList();
            default -> scope.bind(call.arguments());
        };
        Optional<Expression> special = switch (arguments.isEmpty() ? "" : name) {
            case "coalesce" -> {
                List<Expression> operands = typing.unify(arguments, "COALESCE");
                yield Optional.of(scope.withoutSeries(
                        new Expression.Coalesce(operands, operands.getFirst().type()), "COALESCE"));
            }
            case "greatest", "least" ->
                Optional.of(operators.call(
                        name, typing.unify(arguments, Ascii.toUpperCase(name)).toArray(Expression[]::new)));
            // SQLAlchemy calls it, but only for sequences and collations that no column has here.
            case "json_build_object" ->
                operators
                        .resolve("num_nulls", arguments, call.position())
                        .map(ofRow -> new Expression.Call(
                                CatalogFunctions.REFUSE, List.of(Constants.text("type json"), ofRow), SqlType.TEXT));
            default -> new SeriesBinder(scope, call).bind(arguments);
        };
        return special.or(() -> new SessionFunctions(scope.binding()).bind(name, arguments))
                .or(() -> system(arguments))
                .or(() -> operators.resolve(name, arguments, call.position()))
                .orElseThrow(() -> undefined(call, arguments));
    }

    /// Empty unless this is a function that reads the catalog.
    private Optional<Expression> system(List<Operand> arguments) {
        if (Signal.isSentBy(name)) {
            scope.binding().countSignal();
        }
        return SystemFunctions.named(name).stream()
                .filter(overload -> overload.parameters().size() == arguments.size()
                        && IntStream.range(0, arguments.size())
                                .allMatch(i -> Typing.allows(
                                        arguments.get(i), overload.parameters().get(i), Coercions.Context.IMPLICIT)))
                .findFirst()
                .map(overload -> overload.body()
                        .of(
                                scope.binding().readDirectory(),
                                Streams.zip(arguments.stream(), overload.parameters().stream(), typing::convert)
                                        .toList()));
    }

    private Expression nullIf(Operand value, Operand other) {

        Expression.Comparison same =
                operators.compare(ComparisonOperator.EQUAL, scope.once(value, "NULLIF"), other, call.position());
        Expression result =
                same.left().type().kind() == TypeKind.VARCHAR ? typing.cast(same.left(), SqlType.TEXT) : same.left();
        return Steps.choose(same, Constants.nullOf(result.type()), result);
    }

    /// The arguments of the one function that is commonly called with names, in their places.
    private List<Term> intervalFields() {
        List<Term> fields = new ArrayList<>();
        BitSet given = new BitSet();
        for (Term argument : call.arguments()) {
            Term.Named named = argument instanceof Term.Named written ? written : null;
            int place = named == null ? fields.size() : INTERVAL_FIELDS.indexOf(named.name());
            if (place < 0 || given.get(place)) {
                throw SqlError.of(
                                SqlState.UNDEFINED_FUNCTION,
                                "make_interval takes each of %s once",
                                String.join(", ", INTERVAL_FIELDS))
                        .at(argument.position());
            }
            while (fields.size() <= place) {
                fields.add(new Term.Numeral("0", argument.position()));
            }
            fields.set(place, named == null ? argument : named.value());
            given.set(place);
        }
        return fields;
    }

    /// Refuses what only an aggregate or a window function may be called with.
    private void checkPlain() {
        String extra = switch (call.form()) {
            case STAR -> call.name() + "(*)";
            case DISTINCT -> "DISTINCT";
            case WITHIN_GROUP -> "WITHIN GROUP";
            case PLAIN -> !call.order().isEmpty() ? "ORDER BY" : call.filter() != null ? "FILTER" : null;
        };
        if (extra != null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "%s specified, but %s is not an aggregate function",
                            extra,
                            call.name())
                    .at(call.position());
        }
        if (call.over() != null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "OVER specified, but %s is not a window function nor an aggregate function",
                            call.name())
                    .at(call.position());
        }
    }

    static SqlError undefined(Term.Call call, List<Operand> arguments) {
        return SqlError.of(SqlState.UNDEFINED_FUNCTION, "function %s does not exist", describe(call, arguments))
                .hint("No function matches the given name and argument types. You might need to add explicit type"
                        + " casts.")
                .at(call.position());
    }

    static SqlError ambiguous(Term.Call call, List<Operand> arguments) {
        return SqlError.of(SqlState.AMBIGUOUS_FUNCTION, "function %s is not unique", describe(call, arguments))
                .hint("Could not choose a best candidate function. You might need to add explicit type casts.")
                .at(call.position());
    }

    private static String describe(Term.Call call, List<Operand> arguments) {
        return arguments.stream().map(Operand::typeName).collect(joining(", ", call.name() + "(", ")"));
    }
}
