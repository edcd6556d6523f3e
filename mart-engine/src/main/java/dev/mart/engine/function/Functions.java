package dev.mart.engine.function;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Overload.Trait;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Every function and operator: what the binder resolves calls against and the evaluator runs. Operators go by
/// PostgreSQL's names, such as `+`, `||`, `~~` (LIKE) and `~~*` (ILIKE).
public final class Functions {
    private static final ImmutableListMultimap<String, Overload> OVERLOADS = Registry.all();
    /// Answered from its argument's type, so that it has no kernel.
    private static final String TYPE_OF = "pg_typeof";
    /// The types whose names can be called to cast, as in `date(paid_at)`.
    private static final ImmutableMap<String, SqlType> CAST_NAMES = ImmutableMap.of(
            "bool",
            SqlType.BOOLEAN,
            "int2",
            SqlType.SMALLINT,
            "int4",
            SqlType.INTEGER,
            "int8",
            SqlType.BIGINT,
            "float4",
            SqlType.REAL,
            "float8",
            SqlType.DOUBLE,
            "text",
            SqlType.TEXT,
            "date",
            SqlType.DATE,
            "timestamptz",
            SqlType.TIMESTAMPTZ);

    /// PostgreSQL's functions that need bytes or session state.
    private static final ImmutableSet<String> REFUSED =
            ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace()).split("""
                setseed to_ascii encode decode convert convert_from convert_to sha224 sha256 sha384 sha512\
                """));

    private Functions() {}

    public static boolean exists(String name) {
        return OVERLOADS.containsKey(name)
                || CAST_NAMES.containsKey(name)
                || name.equals(TYPE_OF)
                || REFUSED.contains(name);
    }

    /// Every overload that SQL can call, with each variadic one at its shortest.
    public static List<Signature> signatures() {
        return OVERLOADS.values().stream()
                .filter(overload -> !overload.is(Trait.HIDDEN))
                .map(overload -> overload.signature(overload.parameters().size()))
                .toList();
    }

    /// The overload that PostgreSQL would choose, where a `null` argument is an untyped literal or parameter.
    public static Optional<Signature> resolve(String name, List<@Nullable SqlType> arguments) {
        if (REFUSED.contains(name)) {
            throw SqlError.unsupported("function " + name + "()");
        }
        if (arguments.size() == 1 && (CAST_NAMES.containsKey(name) || name.equals(TYPE_OF))) {
            SqlType result = CAST_NAMES.getOrDefault(name, SqlType.TEXT);
            SqlType given = Objects.requireNonNullElse(arguments.getFirst(), result);
            return Optional.of(new Signature(name, List.of(given), result))
                    .filter(_ -> Coercions.allows(given, result, Coercions.Context.EXPLICIT));
        }
        boolean operator = !Character.isLetter(name.charAt(0));
        if (name.equals("||")
                && arguments.size() == 2
                && arguments.stream()
                        .anyMatch(type -> type == null || type.kind().isString())
                && arguments.stream()
                        .noneMatch(type -> type != null && type.kind().isArray())) {
            return Optional.of(OVERLOADS.get(name).getFirst().signature(2));
        }
        List<Overload> best = new Resolution(arguments).best(OVERLOADS.get(name), operator);
        if (best.size() > 1) {
            throw ambiguous(name, arguments, operator);
        }
        return best.stream().findFirst().map(overload -> overload.signature(arguments.size()));
    }

    /// A call of a resolved function, with its arguments cast to its parameters and, if it needs it, the `zone`.
    public static Expression call(Signature signature, List<Expression> arguments, ZoneId zone) {
        String name = signature.name();
        if (name.equals(TYPE_OF)) {
            return new Constant(Value.of(arguments.getFirst().type().kind().sqlName()), SqlType.TEXT);
        }
        if (arguments.size() == 1 && CAST_NAMES.containsKey(name)) {
            return Coercions.cast(arguments.getFirst(), signature.result(), true, zone);
        }
        Overload overload = OVERLOADS.get(name).stream()
                .filter(candidate -> candidate.takes(arguments.size())
                        && candidate.signature(arguments.size()).equals(signature))
                .findFirst()
                .orElseThrow();
        List<Expression> passed = new ArrayList<>();
        for (Expression argument : arguments) {
            TypeKind kind = argument.type().kind();
            TypeKind wanted = overload.parameter(passed.size());
            if (kind == TypeKind.BOOLEAN && wanted == TypeKind.TEXT && overload.is(Trait.VARIADIC)) {
                // concat and format show a boolean as a result would: t, where a cast gives true.
                passed.add(new Call("boolout", List.of(argument), SqlType.TEXT));
            } else {
                passed.add(kind == wanted ? argument : Coercions.cast(argument, SqlType.of(wanted), true, zone));
            }
        }
        if (overload.is(Trait.ZONED)) {
            passed.add(ZoneFunctions.constant(zone));
        }
        return new Call(name, passed, signature.result());
    }

    /// The date or timestamp that `expression` casts to TIMESTAMPTZ, if it does so in UTC, where clocks never
    /// change.
    public static Optional<Expression> uncastInUtc(Expression expression) {
        return expression instanceof Call call
                        && call.function().equals(ZoneFunctions.castName(TypeKind.TIMESTAMPTZ))
                        && call.arguments().getLast().equals(ZoneFunctions.constant(ZoneOffset.UTC))
                ? Optional.of(call.arguments().getFirst())
                : Optional.empty();
    }

    public static Kernel kernel(Call call) {
        return overload(call).kernel();
    }

    /// Whether the call is NULL whenever one of its arguments is.
    public static boolean isStrict(Call call) {
        return !overload(call).is(Trait.LENIENT);
    }

    /// Whether the function itself, whatever its arguments do, may give another answer each time.
    public static boolean isVolatile(Call call) {
        return overload(call).is(Trait.VOLATILE);
    }

    /// Whether `expression` always gives the same answer for the same row.
    public static boolean isDeterministic(Expression expression) {
        return !Expressions.anyMatch(expression, part -> part instanceof Call call && isVolatile(call));
    }

    /// Whether `expression` might fail on one row and not on another, so that it must only see the rows that
    /// reach it. True when in doubt.
    public static boolean canFail(Expression expression) {
        return Expressions.anyMatch(expression, part -> switch (part) {
            case Call call -> !isSafe(call);
            case Cast cast -> Casts.canFail(cast);
            default -> part instanceof Expression.Subquery;
        });
    }

    private static boolean isSafe(Call call) {
        Overload overload = overload(call);
        List<Expression> arguments = call.arguments();
        return overload.is(Trait.SAFE)
                || (overload.is(Trait.SAFE_BUT_FOR_FIRST) && isFixed(arguments.getFirst()))
                || (overload.is(Trait.SAFE_BUT_FOR_LAST) && isFixed(arguments.getLast()));
    }

    private static boolean isFixed(Expression argument) {
        return !Expressions.anyMatch(argument, part -> part instanceof ColumnRef || part instanceof Expression.OuterRef)
                && isDeterministic(argument);
    }

    private static Overload overload(Call call) {
        for (Overload overload : OVERLOADS.get(call.function())) {
            int count = call.arguments().size() - (overload.is(Trait.ZONED) ? 1 : 0);
            boolean matches = overload.takes(count);
            for (int i = 0; matches && i < count; i++) {
                matches = call.arguments().get(i).type().kind() == overload.parameter(i);
            }
            if (matches) {
                return overload;
            }
        }
        throw new IllegalArgumentException("no overload for " + call);
    }

    private static SqlError ambiguous(String name, List<@Nullable SqlType> arguments, boolean operator) {
        List<String> types = new ArrayList<>(arguments.stream()
                .map(type -> type == null ? "unknown" : type.kind().sqlName())
                .toList());
        SqlError error;
        if (operator) {
            types.add(types.size() - 1, name);
            error = SqlError.of(SqlState.AMBIGUOUS_FUNCTION, "operator is not unique: %s", String.join(" ", types));
        } else {
            error = SqlError.of(
                    SqlState.AMBIGUOUS_FUNCTION, "function %s(%s) is not unique", name, String.join(", ", types));
        }
        return error.hint("Could not choose a best candidate " + (operator ? "operator" : "function")
                + ". You might need to add explicit type casts.");
    }
}
