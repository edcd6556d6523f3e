package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Optional;

/// Reads values of one type from PostgreSQL's binary form. Any thread may use it.
public interface BinaryInput {
    /// Appends the value in `bytes[from]` up to `bytes[to]` to a builder of the type's layout. The type's length,
    /// precision and scale apply as in an assignment.
    void read(byte[] bytes, int from, int to, VectorBuilder into);

    static BinaryInput of(SqlType type) {
        return Optional.<BinaryInput>empty().orElseThrow(() -> SqlError.unsupported("binary input of " + type));
    }

    static Value parse(SqlType type, byte[] bytes) {
        VectorBuilder builder = VectorBuilder.of(type.layout(), 1);
        of(type).read(bytes, 0, bytes.length, builder);
        return builder.view().valueAt(0);
    }
}
