package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.StatementLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The types of a statement's parameters: as the client declared them, or as their first use demands.
public final class ParameterTypes {
    private final List<@Nullable SqlType> types;
    /// Those used where any type will do, and taken for text until something else decides.
    private final BitSet assumedText = new BitSet();

    public ParameterTypes(List<@Nullable SqlType> declared) {
        types = new ArrayList<>(declared);
    }

    /// Whether a parameter turned out not to be text after all, so that the statement must be bound again.
    public boolean hasWrongAssumption() {
        return assumedText.stream().mapToObj(types::get).anyMatch(type -> type != null && !type.equals(SqlType.TEXT));
    }

    public List<SqlType> finish() {
        List<SqlType> finished = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            SqlType type = types.get(index);
            if (type == null && !assumedText.get(index)) {
                throw SqlError.of(
                        SqlState.INDETERMINATE_DATATYPE, "could not determine data type of parameter $%d", index + 1);
            }
            finished.add(type == null ? SqlType.TEXT : type);
        }
        return List.copyOf(finished);
    }

    boolean isEmpty() {
        return types.isEmpty();
    }

    Operand use(int number, int position) {
        if (number < 1 || number > StatementLimits.MAX_PARAMETERS) {
            throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "there is no parameter $%d", number)
                    .at(position);
        }
        while (types.size() < number) {
            types.add(null);
        }
        SqlType type = types.get(number - 1);
        return new Operand(
                new Expression.Parameter(number - 1, type == null ? SqlType.TEXT : type), type == null, position);
    }

    /// Gives the parameter the `wanted` type, unless it has been given another in the meantime.
    Expression decide(int index, SqlType wanted) {
        SqlType type = Objects.requireNonNullElse(types.get(index), SqlType.of(wanted.kind()));
        types.set(index, type);
        return new Expression.Parameter(index, type);
    }

    void assumeText(int index) {
        assumedText.set(index);
    }
}
