package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads and writes arrays in PostgreSQL's text form, as in `{1,NULL,"a b"}`.
final class ArrayText {
    private static final Pattern BOUNDS = Pattern.compile("\\[([+-]?\\d{1,9}):([+-]?\\d{1,9})]\\s*=\\s*");
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("{},\"\\").or(InputText.SPACE);

    private final String text;
    private int at;

    private ArrayText(String text) {
        this.text = text;
    }

    static String write(TypeKind kind, ArrayValue array, ZoneId zone) {
        List<@Nullable String> texts = array.texts(kind.element(), zone);
        if (kind.isVector()) {
            return String.join(" ", texts);
        }
        String bounds = array.lowerBound() == 1 ? "" : "[" + array.lowerBound() + ":" + array.upperBound() + "]=";
        return texts.stream().map(ArrayText::quote).collect(Collectors.joining(",", bounds + "{", "}"));
    }

    private static String quote(@Nullable String element) {
        if (element == null) {
            return "NULL";
        }
        return element.isEmpty() || Ascii.equalsIgnoreCase(element, "NULL") || NEEDS_QUOTES.matchesAnyOf(element)
                ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : element;
    }

    static ArrayValue read(TypeKind kind, String text, ZoneId zone) {
        Function<String, Value> parser = element -> TextInput.parse(SqlType.of(kind.element()), element, zone);
        if (kind.isVector()) {
            return ArrayValue.of(
                    kind,
                    Splitter.on(InputText.SPACE)
                            .omitEmptyStrings()
                            .splitToStream(text)
                            .map(parser)
                            .toList());
        }
        return new ArrayText(text).array(parser);
    }

    private ArrayValue array(Function<String, Value> parser) {
        skipSpace();
        Matcher bounds = BOUNDS.matcher(text).region(at, text.length());
        boolean bounded = bounds.lookingAt();
        at = bounded ? bounds.end() : at;
        require(take('{'));
        List<Optional<String>> elements = new ArrayList<>();
        if (!take('}')) {
            do {
                elements.add(element());
            } while (take(','));
            require(take('}'));
        }
        skipSpace();
        require(at == text.length());
        ArrayValue array = new ArrayValue(
                bounded ? Integer.parseInt(bounds.group(1)) : 1,
                elements.stream()
                        .map(element -> element.map(parser).orElse(Value.NULL))
                        .toList());
        require(!bounded || array.upperBound() == Integer.parseInt(bounds.group(2)));
        return array;
    }

    /// Empty for NULL.
    private Optional<String> element() {
        if (take('{')) {
            throw ArrayBinary.manyDimensions();
        }
        boolean quoted = take('"');
        boolean literal = quoted;
        StringBuilder element = new StringBuilder();
        int withoutTrailingSpace = 0;
        while (at < text.length() && (quoted ? "\"" : "{},\"").indexOf(text.charAt(at)) < 0) {
            boolean escaped = text.charAt(at) == '\\';
            at += escaped ? 1 : 0;
            require(at < text.length());
            literal |= escaped;
            char next = text.charAt(at++);
            element.append(next);
            if (quoted || escaped || !InputText.SPACE.matches(next)) {
                withoutTrailingSpace = element.length();
            }
        }
        require(quoted ? take('"') : withoutTrailingSpace > 0);
        String value = element.substring(0, withoutTrailingSpace);
        return !literal && Ascii.equalsIgnoreCase(value, "NULL") ? Optional.empty() : Optional.of(value);
    }

    private boolean take(char symbol) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private void skipSpace() {
        while (at < text.length() && InputText.SPACE.matches(text.charAt(at))) {
            at++;
        }
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "malformed array literal: \"%s\"", text);
        }
    }
}
