package dev.mart.server.sql.query;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Coercions;
import dev.mart.engine.value.TextInput;
import dev.mart.server.system.Directory;
import dev.mart.server.system.References;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Gives operands the types that their places demand.
public final class Typing {
    private final ParameterTypes parameters;
    private final Supplier<ZoneId> zone;
    private final Supplier<Instant> now;
    private final Supplier<Directory> directory;

    Typing(ParameterTypes parameters, Supplier<ZoneId> zone, Supplier<Instant> now, Supplier<Directory> directory) {
        this.directory = directory;
        this.parameters = parameters;
        this.zone = zone;
        this.now = now;
    }

    /// The value for a column, as INSERT and DEFAULT convert it. `what` names the operand in the error.
    public Expression assign(Operand operand, ColumnDefinition column, String what) {
        if (!allows(operand, column.type(), Coercions.Context.ASSIGNMENT)) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "column \"%s\" is of type %s but %s is of type %s",
                            column.name(),
                            column.type().kind().sqlName(),
                            what,
                            operand.typeName())
                    .hint("You will need to rewrite or cast the expression.")
                    .at(operand.position());
        }
        return convert(operand, column.type());
    }

    /// As [#assign], but empty if the operand cannot become `type`.
    public Optional<Expression> tryAssign(Operand operand, SqlType type) {
        return allows(operand, type, Coercions.Context.ASSIGNMENT)
                ? Optional.of(convert(operand, type))
                : Optional.empty();
    }

    /// For a place that takes any type: what is untyped is text.
    Expression any(Operand operand) {
        if (operand.untyped() && operand.expression() instanceof Expression.Parameter parameter) {
            parameters.assumeText(parameter.index());
        }
        return operand.expression();
    }

    Expression condition(Operand operand, String construct) {
        return argument(operand, SqlType.BOOLEAN, construct);
    }

    Expression argument(Operand operand, SqlType type, String construct) {
        if (!allows(operand, type, Coercions.Context.ASSIGNMENT)) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "argument of %s must be type %s, not type %s",
                            construct,
                            type,
                            operand.typeName())
                    .at(operand.position());
        }
        return convert(operand, type);
    }

    Expression explicit(Operand operand, SqlType type, int position) {
        if (!allows(operand, type, Coercions.Context.EXPLICIT)) {
            throw SqlError.of(
                            SqlState.CANNOT_COERCE,
                            "cannot cast type %s to %s",
                            operand.typeName(),
                            type.kind().sqlName())
                    .at(position);
        }
        return cast(give(operand, type), type, true);
    }

    /// The type that the branches of `construct`, such as CASE or UNION, have together.
    SqlType common(List<Operand> operands, String construct) {
        return Coercions.commonType(Operand.types(operands)).orElseThrow(() -> mismatch(operands, construct));
    }

    /// The operands, each in their [#common] type.
    List<Expression> unify(List<Operand> operands, String construct) {
        SqlType type = common(operands, construct);
        return operands.stream().map(operand -> convert(operand, type)).toList();
    }

    static boolean allows(Operand operand, SqlType type, Coercions.Context context) {
        return operand.untyped() || Coercions.allows(operand.expression().type(), type, context);
    }

    /// The operand as exactly `type`, which the caller has found that it may become.
    Expression convert(Operand operand, SqlType type) {
        return cast(give(operand, type), type, false);
    }

    Expression cast(Expression expression, SqlType type) {
        return cast(expression, type, false);
    }

    /// Gives an untyped operand the kind of `type`, and leaves any other as it is.
    Expression give(Operand operand, SqlType type) {
        if (!operand.untyped()) {
            return operand.expression();
        }
        SqlType plain = SqlType.of(type.kind());
        try {
            if (plain.kind().isReference()) {
                return cast(give(operand, SqlType.TEXT), plain);
            }
            return switch (operand.expression()) {
                case Expression.Parameter parameter -> decide(parameter, plain);
                case Expression.Constant(Value.Text(String text), SqlType _) -> read(text, plain);
                default -> Constants.nullOf(plain);
            };
        } catch (SqlError e) {
            throw e.at(operand.position());
        }
    }

    private Expression decide(Expression.Parameter parameter, SqlType type) {
        Expression decided = parameters.decide(parameter.index(), type);
        if (!Coercions.allows(decided.type(), type, Coercions.Context.IMPLICIT)) {
            throw SqlError.of(
                            SqlState.AMBIGUOUS_PARAMETER,
                            "inconsistent types deduced for parameter $%d",
                            parameter.index() + 1)
                    .detail(decided.type() + " versus " + type);
        }
        return cast(decided, type);
    }

    private Expression read(String text, SqlType type) {
        boolean dated = type.kind() == TypeKind.DATE
                || type.kind() == TypeKind.TIMESTAMP
                || type.kind() == TypeKind.TIMESTAMPTZ;
        Instant relative = !dated
                ? null
                : switch (Ascii.toLowerCase(text.strip())) {
                    case "now" -> now.get();
                    case "today" -> midnight(0);
                    case "tomorrow" -> midnight(1);
                    case "yesterday" -> midnight(-1);
                    default -> null;
                };
        return relative == null
                ? new Expression.Constant(TextInput.parse(type, text, zone.get()), type)
                : cast(Constants.instant(relative), type);
    }

    private Instant midnight(int daysFromNow) {
        return LocalDate.ofInstant(now.get(), zone.get())
                .plusDays(daysFromNow)
                .atStartOfDay(zone.get())
                .toInstant();
    }

    private Expression cast(Expression expression, SqlType type, boolean explicit) {
        if (expression.type().equals(type)) {
            return expression;
        }
        if (expression instanceof Expression.Constant(Value.Null _, SqlType _)) {
            return Constants.nullOf(type);
        }
        if (type.kind().isReference()) {
            Expression name = expression.type().kind().isString() ? expression : cast(expression, SqlType.OID);
            return References.find(directory.get(), cast(name, SqlType.TEXT), type.kind(), true);
        }
        return Coercions.cast(expression, type, explicit, zone.get());
    }

    private static SqlError mismatch(List<Operand> operands, String construct) {
        List<Operand> typed =
                operands.stream().filter(operand -> !operand.untyped()).toList();
        SqlType common = typed.getFirst().expression().type();
        for (Operand operand : typed) {
            Optional<SqlType> wider = Coercions.commonType(Arrays.asList(common, operand.type()));
            if (wider.isEmpty()) {
                return SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "%s types %s and %s cannot be matched",
                                construct,
                                common.kind().sqlName(),
                                operand.typeName())
                        .at(operand.position());
            }
            common = wider.get();
        }
        throw new IllegalStateException("the types of " + construct + " match after all");
    }
}
