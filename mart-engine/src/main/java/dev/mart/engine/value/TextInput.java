package dev.mart.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.Optional;

/// Reads values of one type from PostgreSQL's text form. Any thread may use it.
public interface TextInput {
    /// Appends the value in `utf8[from]` up to `utf8[to]` to a builder of the type's layout. The type's length,
    /// precision
    /// and scale apply as in an assignment.
    void read(byte[] utf8, int from, int to, VectorBuilder into);

    static TextInput of(SqlType type) {
        return Optional.<TextInput>empty().orElseThrow(() -> SqlError.unsupported("text input of " + type));
    }

    static Value parse(SqlType type, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        VectorBuilder builder = VectorBuilder.of(type.layout(), 1);
        of(type).read(utf8, 0, utf8.length, builder);
        return builder.view().valueAt(0);
    }

    static TextInput of(SqlType type, ZoneId zone) {
        return of(type);
    }

    static Value parse(SqlType type, String text, ZoneId zone) {
        return parse(type, text);
    }
}
