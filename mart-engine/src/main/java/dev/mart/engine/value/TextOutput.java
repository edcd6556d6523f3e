package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/// Writes values of one type in PostgreSQL's text form. Any thread may use it.
public interface TextOutput {
    /// Writes the value at `row`, which must not be NULL.
    void write(FlatVector values, int row, ByteOutput out);

    static TextOutput of(SqlType type) {
        return Optional.<TextOutput>empty().orElseThrow(() -> SqlError.unsupported("text output of " + type));
    }

    /// The text of one value; for NULL, the `null` that PostgreSQL's messages show.
    static String format(SqlType type, Value value) {
        if (value instanceof Value.Null) {
            return "null";
        }
        ByteOutput out = new ByteOutput();
        of(type).write(FlatVector.of(type.layout(), List.of(value)), 0, out);
        return out.toString();
    }

    static TextOutput of(SqlType type, ZoneId zone) {
        return of(type);
    }
}
