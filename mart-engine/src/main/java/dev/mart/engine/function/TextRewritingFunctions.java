package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.engine.function.Overload.Trait.ANY_AS_TEXT;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.VARIADIC;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.text.Normalizer;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The text functions that decode their arguments into characters.
final class TextRewritingFunctions {
    private TextRewritingFunctions() {}

    static void register(Registry registry) {
        registry.define("ascii", TEXT)
                .with(SAFE)
                .longs(INTEGER, row -> row.text(0).codePoints().findFirst().orElse(0));
        registry.define("chr", INTEGER).texts(row -> character(row.int32(0)));
        registry.define("lpad", TEXT, INTEGER).optional(TEXT).texts(row -> pad(row, true));
        registry.define("rpad", TEXT, INTEGER).optional(TEXT).texts(row -> pad(row, false));
        registry.define("replace", TEXT, TEXT, TEXT).texts(row -> replace(row.text(0), row.text(1), row.text(2)));
        registry.define("reverse", TEXT)
                .texts(row -> new StringBuilder(row.text(0)).reverse().toString());
        registry.define("translate", TEXT, TEXT, TEXT).texts(TextRewritingFunctions::translate);
        registry.define("concat_ws", TEXT, TEXT)
                .with(VARIADIC, ANY_AS_TEXT, LENIENT)
                .texts(TextRewritingFunctions::join);
        registry.define("md5", TEXT).with(SAFE).texts(TextRewritingFunctions::md5);
        registry.define("normalize", TEXT).optional(TEXT).texts(row -> Normalizer.normalize(row.text(0), form(row)));
        registry.define("is_normalized", TEXT)
                .optional(TEXT)
                .test(row -> Normalizer.isNormalized(row.text(0), form(row)));
    }

    private static String character(int code) {
        if (code < 0) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "character number must be positive");
        }
        if (code == 0) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "null character not permitted");
        }
        if (code > Character.MAX_CODE_POINT || Character.getType(code) == Character.SURROGATE) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "requested character %s for encoding: %s",
                    code > Character.MAX_CODE_POINT ? "too large" : "not valid",
                    code);
        }
        return Character.toString(code);
    }

    private static String pad(Row row, boolean left) {
        int length = Math.max(row.int32(1), 0);
        TextLimits.check(length);
        String text = row.text(0);
        int missing = length - text.codePointCount(0, text.length());
        if (missing <= 0) {
            return text.substring(0, text.offsetByCodePoints(0, length));
        }
        int[] fill = row.text(2, " ").codePoints().toArray();
        StringBuilder padding = new StringBuilder();
        for (int i = 0; i < missing && fill.length > 0; i++) {
            padding.appendCodePoint(fill[i % fill.length]);
        }
        return left ? padding + text : text + padding;
    }

    private static String replace(String text, String old, String replacement) {
        if (old.isEmpty()) {
            return text;
        }
        long length = text.length();
        for (int at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + old.length())) {
            length += replacement.length() - old.length();
        }
        TextLimits.check(length);
        return text.replace(old, replacement);
    }

    private static String translate(Row row) {
        int[] from = row.prepared(1, text -> text.codePoints().toArray());
        int[] to = row.prepared(2, text -> text.codePoints().toArray());
        StringBuilder translated = new StringBuilder();
        row.text(0).codePoints().forEach(character -> {
            int index = Ints.indexOf(from, character);
            if (index < to.length) {
                translated.appendCodePoint(index < 0 ? character : to[index]);
            }
        });
        return translated.toString();
    }

    private static @Nullable String join(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        StringJoiner joined = new StringJoiner(row.text(0));
        for (int i = 1; i < row.count(); i++) {
            if (!row.isNull(i)) {
                TextLimits.check(joined.add(row.text(i)).length());
            }
        }
        return joined.toString();
    }

    /// Guava deprecates MD5 to warn against its use for security.
    @SuppressWarnings("deprecation")
    private static String md5(Row row) {
        return Hashing.md5()
                .hashBytes(row.bytes(0), row.start(0), row.end(0) - row.start(0))
                .toString();
    }

    private static Normalizer.Form form(Row row) {
        String name = row.text(1, "NFC");
        return Enums.getIfPresent(Normalizer.Form.class, Ascii.toUpperCase(name))
                .toJavaUtil()
                .orElseThrow(
                        () -> SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid normalization form: %s", name));
    }
}
