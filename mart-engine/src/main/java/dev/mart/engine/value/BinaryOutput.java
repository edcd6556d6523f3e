package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.FlatVector;
import java.util.Optional;

/// Writes values of one type in PostgreSQL's binary form. Any thread may use it.
public interface BinaryOutput {
    /// Writes the value at `row`, which must not be NULL.
    void write(FlatVector values, int row, ByteOutput out);

    static BinaryOutput of(SqlType type) {
        return Optional.<BinaryOutput>empty().orElseThrow(() -> SqlError.unsupported("binary output of " + type));
    }
}
