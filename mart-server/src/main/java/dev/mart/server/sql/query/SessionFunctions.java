package dev.mart.server.sql.query;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.server.sql.syntax.TypeName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The functions whose values come from the session. They become constants, so the engine has no session state.
final class SessionFunctions {

    private final Binding binding;
    private final Typing typing;

    SessionFunctions(Binding binding) {
        this.binding = binding;
        typing = binding.typing();
    }

    /// Empty if this is not such a function.
    Optional<Expression> bind(String name, List<Operand> arguments) {
        return Optional.ofNullable(
                switch (name + "/" + arguments.size()) {
                    case "now/0", "transaction_timestamp/0" -> now();
                    case "statement_timestamp/0" ->
                        Constants.instant(binding.readSession().statementStart());
                    case "current_timestamp/0", "current_timestamp/1" -> now("timestamptz", arguments);
                    case "localtimestamp/0", "localtimestamp/1" -> now("timestamp", arguments);
                    case "localtime/0", "localtime/1" -> now("time", arguments);
                    case "current_time/0", "current_time/1" -> now("timetz", arguments);
                    case "current_date/0" -> today();
                    case "age/1" -> age(arguments.getFirst());
                    case "current_user/0", "current_role/0", "user/0" ->
                        Constants.text(binding.readSession().role());
                    case "session_user/0" ->
                        Constants.text(binding.readSession().user());
                    case "current_database/0", "current_catalog/0" -> Constants.text(SearchPath.DATABASE);
                    case "current_schema/0" ->
                        binding.searchPath().schemas().stream()
                                .findFirst()
                                .map(Constants::text)
                                .orElse(Constants.nullOf(SqlType.TEXT));
                    case "pg_backend_pid/0" ->
                        Constants.integer(binding.readSession().processId());
                    case "current_setting/1" -> setting(arguments.getFirst(), false);
                    case "current_setting/2" ->
                        setting(
                                arguments.getFirst(),
                                constant(arguments.getLast(), SqlType.BOOLEAN).equals(Value.TRUE));
                    default -> null;
                });
    }

    private Expression now() {
        return Constants.instant(binding.transactionStart());
    }

    private Expression now(String type, List<Operand> precision) {
        List<Integer> modifiers = precision.stream()
                .map(digits -> constant(digits, SqlType.INTEGER) instanceof Value.Int64(long value)
                        ? Ints.saturatedCast(value)
                        : 0)
                .toList();
        return typing.cast(now(), TypeNames.resolve(new TypeName(type, modifiers, 0)));
    }

    private Expression today() {
        return typing.cast(now(), SqlType.DATE);
    }

    private @Nullable Expression age(Operand then) {
        SqlType type = then.expression().type().kind() == TypeKind.TIMESTAMP ? SqlType.TIMESTAMP : SqlType.TIMESTAMPTZ;
        return new Operators(binding)
                .resolve("age", List.of(Operand.of(typing.cast(today(), type), 0), then), then.position())
                .orElse(null);
    }

    private Expression setting(Operand name, boolean missingIsNull) {
        if (!(constant(name, SqlType.TEXT) instanceof Value.Text(String text))) {
            return Constants.nullOf(SqlType.TEXT);
        }
        try {
            return Constants.text(binding.readSession().setting(Ascii.toLowerCase(text)));
        } catch (SqlError e) {
            if (missingIsNull && e.state() == SqlState.UNDEFINED_OBJECT) {
                return Constants.nullOf(SqlType.TEXT);
            }
            throw e;
        }
    }

    private Value constant(Operand operand, SqlType type) {
        if (typing.give(operand, type) instanceof Expression.Constant constant) {
            return constant.value();
        }
        throw SqlError.unsupported("a computed argument for a function that reads the session")
                .at(operand.position());
    }
}
