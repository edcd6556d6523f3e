package dev.mart.engine.function;

import dev.mart.common.type.SqlType;
import java.util.List;

/// One overload of a function or an operator. A call's arguments must be cast to `parameters`.
public record Signature(String name, List<SqlType> parameters, SqlType result) {
    public Signature {
        parameters = List.copyOf(parameters);
    }
}
