package dev.mart.server.load;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Options as text, by the names that `mart load` and the REST API share.
public record OptionValues(Map<String, String> values) {
    @Nullable
    String text(String name) {
        return values.get(name);
    }

    public boolean flag(String name) {
        return switch (values.getOrDefault(name, "false")) {
            case "true", "" -> true;
            case "false" -> false;
            default -> throw invalid(name, "true or false");
        };
    }

    @Nullable
    Integer count(String name, int max) {
        String text = values.get(name);
        Integer count = text == null ? null : Ints.tryParse(text);
        if (text != null && (count == null || count < 0 || count > max)) {
            throw invalid(name, "a number from 0 to " + max);
        }
        return count;
    }

    <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String text = values.get(name);
        return text == null
                ? null
                : Enums.getIfPresent(type, Ascii.toUpperCase(text))
                        .toJavaUtil()
                        .orElseThrow(() -> invalid(
                                name,
                                "one of " + Ascii.toLowerCase(Joiner.on(", ").join(type.getEnumConstants()))));
    }

    List<String> list(String name, char separator) {
        return Splitter.on(separator).trimResults().omitEmptyStrings().splitToList(values.getOrDefault(name, ""));
    }

    SqlError invalid(String name, String expected) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "--%s is \"%s\", but must be %s", name, values.get(name), expected);
    }
}
