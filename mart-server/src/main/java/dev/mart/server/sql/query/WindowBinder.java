package dev.mart.server.sql.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.SortItem;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.WindowSpec;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds OVER and WINDOW, and the functions that exist only for windows.
final class WindowBinder {
    private static final ImmutableMap<String, WindowCall.Kind> FUNCTIONS =
            Maps.uniqueIndex(EnumSet.allOf(WindowCall.Kind.class), kind -> Ascii.toLowerCase(kind.name()));

    private final Scope scope;
    private final Typing typing;

    record Framed(Placeholders.Over over, Frame frame) {}

    WindowBinder(Scope scope) {
        this.scope = scope;
        typing = scope.typing();
    }

    static boolean isWindowFunction(String name) {
        return FUNCTIONS.containsKey(name);
    }

    /// The windows of a WINDOW clause, each complete with what it takes from an earlier one.
    static Map<String, WindowSpec> define(List<Query.NamedWindow> clause) {
        Map<String, WindowSpec> windows = new LinkedHashMap<>();
        for (Query.NamedWindow named : clause) {
            if (windows.put(named.name().text(), complete(named.window(), windows)) != null) {
                throw SqlError.of(
                                SqlState.WINDOWING_ERROR,
                                "window \"%s\" is already defined",
                                named.name().text())
                        .at(named.window().position());
            }
        }
        return windows;
    }

    Expression positional(Term.Call call) {
        String name = call.name().last();
        if (call.form() == Term.Call.Form.WITHIN_GROUP) {
            throw SqlError.unsupported(name + " with WITHIN GROUP").at(call.position());
        }
        WindowCall.Kind kind = requireNonNull(FUNCTIONS.get(name));
        List<Operand> operands = scope.bind(call.arguments());
        List<Expression> arguments = arguments(kind, operands);
        if (arguments == null) {
            throw CallBinder.undefined(call, operands);
        }
        WindowSpec over = call.over();
        if (over == null) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "window function %s requires an OVER clause", name)
                    .at(call.position());
        }
        if (call.filter() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "FILTER is not implemented for non-aggregate window functions")
                    .at(call.position());
        }
        SqlType type = switch (kind) {
            case ROW_NUMBER, RANK, DENSE_RANK -> SqlType.BIGINT;
            case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
            case NTILE -> SqlType.INTEGER;
            case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
                SqlType.of(arguments.getFirst().type().kind());
        };
        Framed window = over(call, over, arguments);
        List<Integer> places = IntStream.range(0, arguments.size()).boxed().toList();
        WindowCall bound = new WindowCall.Positional(kind, places, window.frame(), new Column(name, type));
        return scope.placeholders().add(new Placeholders.Windowed(window.over(), arguments, bound), call.position());
    }

    /// Null if the function does not take the operands.
    private @Nullable List<Expression> arguments(WindowCall.Kind kind, List<Operand> operands) {
        int count = operands.size();
        boolean fits = switch (kind) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> count == 0;
            case NTILE, FIRST_VALUE, LAST_VALUE -> count == 1;
            case NTH_VALUE -> count == 2;
            case LAG, LEAD -> count >= 1 && count <= 3;
        };
        int integer = kind == WindowCall.Kind.NTILE ? 0 : 1;
        Optional<SqlType> common = count == 3
                ? Coercions.commonType(
                        Arrays.asList(operands.get(0).type(), operands.get(2).type()))
                : Optional.empty();
        if (!fits
                || (count > integer
                        && !Typing.allows(operands.get(integer), SqlType.INTEGER, Coercions.Context.IMPLICIT))
                || (count == 3 && common.isEmpty())) {
            return null;
        }
        return IntStream.range(0, count)
                .mapToObj(i -> i == integer
                        ? typing.convert(operands.get(i), SqlType.INTEGER)
                        : common.map(type -> typing.convert(operands.get(i), type))
                                .orElseGet(() -> typing.any(operands.get(i))))
                .toList();
    }

    /// Binds the window of `call`, whose arguments and FILTER are the `inputs`.
    Framed over(Term.Call call, WindowSpec written, List<Expression> inputs) {
        String refusal = call.form() == Term.Call.Form.DISTINCT
                ? "DISTINCT is not implemented for window functions"
                : call.form() == Term.Call.Form.WITHIN_GROUP
                        ? "OVER is not supported for ordered-set aggregate " + call.name()
                        : call.order().isEmpty() ? null : "aggregate ORDER BY is not implemented for window functions";
        if (refusal != null) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "%s", refusal).at(call.position());
        }
        inputs.forEach(input -> scope.placeholders().forEachIn(input, (inner, position) -> {
            if (inner instanceof Placeholders.Windowed) {
                throw SqlError.of(SqlState.WINDOWING_ERROR, "window function calls cannot be nested")
                        .at(position);
            }
            if (inner instanceof Placeholders.Generated) {
                throw SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "window function calls cannot contain set-returning function calls")
                        .at(position);
            }
        }));
        scope.clause().checkAllowsWindow(call.position());
        return bind(complete(written, scope.windows()));
    }

    Framed bind(WindowSpec window) {
        Scope inner = scope.in(Clause.WINDOW);
        List<Expression> partition = window.partition().stream()
                .flatMap(term -> Term.Row.flatten(term).stream())
                .map(inner::bind)
                .map(typing::any)
                .distinct()
                .toList();
        List<Placeholders.Ordering> order = SortItem.flatten(window.order()).stream()
                .map(item -> new Placeholders.Ordering(
                        typing.any(inner.bind(item.term())), item.descending(), item.nullsFirst()))
                .toList();
        WindowSpec.Frame frame = window.frame();
        return new Framed(
                new Placeholders.Over(partition, order),
                frame == null ? Frame.DEFAULT : new FrameBinder(scope, order, window.position()).bind(frame));
    }

    private static WindowSpec complete(WindowSpec window, Map<String, WindowSpec> named) {
        Name name = window.base();
        if (name == null) {
            return window;
        }
        WindowSpec base = named.get(name.text());
        if (base == null) {
            throw SqlError.of(SqlState.UNDEFINED_OBJECT, "window \"%s\" does not exist", name.text())
                    .at(window.position());
        }
        if (!window.copies()) {
            return base;
        }
        if (!window.partition().isEmpty()
                || (!window.order().isEmpty() && !base.order().isEmpty())) {
            throw SqlError.of(
                            SqlState.WINDOWING_ERROR,
                            "cannot override %s clause of window \"%s\"",
                            window.partition().isEmpty() ? "ORDER BY" : "PARTITION BY",
                            name.text())
                    .at(window.position());
        }
        if (base.frame() != null) {
            throw SqlError.of(
                            SqlState.WINDOWING_ERROR,
                            "cannot copy window \"%s\" because it has a frame clause",
                            name.text())
                    .at(window.position());
        }
        return new WindowSpec(
                null,
                true,
                base.partition(),
                window.order().isEmpty() ? base.order() : window.order(),
                window.frame(),
                window.position());
    }
}
