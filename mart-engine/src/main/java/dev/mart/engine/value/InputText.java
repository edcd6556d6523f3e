package dev.mart.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;

/// What the readers of text share once a value has left their fast path.
final class InputText {
    static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f\013");

    private InputText() {}

    static String decode(byte[] utf8, int from, int to) {
        Utf8.validate(utf8, from, to);
        return new String(utf8, from, to - from, UTF_8);
    }

    static String trim(String text) {
        return SPACE.trimFrom(text);
    }

    static SqlError invalid(TypeKind kind, String text) {
        return SqlError.of(
                SqlState.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type %s: \"%s\"", kind.sqlName(), text);
    }
}
