package dev.mart.server.sql.query;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Series;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Term;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds `generate_series`.
final class SeriesBinder {
    static final String FUNCTION = "generate_series";

    private SeriesBinder() {}

    static Placeholders.Generated bind(Binding binding, Term.Call call, List<Operand> arguments) {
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
        Typing typing = binding.typing();
        Expression start = typing.convert(arguments.get(0), type);
        Expression stop = typing.convert(arguments.get(1), type);
        Expression step = arguments.size() == 2
                ? typing.cast(Constants.integer(1), type)
                : typing.convert(arguments.get(2), stepOf(type));
        return new Placeholders.Generated(start, stop, step, zoneFor(type, binding));
    }

    /// The session's time zone, if adding an interval to a value of `type` needs it.
    static @Nullable Expression zoneFor(SqlType type, Binding binding) {
        return type.kind() == TypeKind.TIMESTAMPTZ
                ? Constants.text(binding.zone().getId())
                : null;
    }

    static PlanNode plan(PlanNode input, Placeholders.Generated series, UnaryOperator<Expression> rewrite) {
        return new Series(
                input,
                rewrite.apply(series.start()),
                rewrite.apply(series.stop()),
                rewrite.apply(series.step()),
                series.timeZone(),
                new Column(FUNCTION, series.type()));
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
}
