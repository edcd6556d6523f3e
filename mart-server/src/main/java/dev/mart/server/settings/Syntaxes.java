package dev.mart.server.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.TimeZones;
import dev.mart.server.settings.Setting.Parsed;
import dev.mart.server.settings.Setting.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The forms that values of settings take. A value that PostgreSQL knows and Mart cannot honour is refused.
final class Syntaxes {
    private static final int MAX_NAME_LENGTH = 63;
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Pattern QUANTITY =
            Pattern.compile("\\s*([+-]?\\d{1,30}(?:\\.\\d{0,30})?(?:[eE][+-]?\\d{1,2})?)\\s*([A-Za-z]*)\\s*");
    private static final ImmutableMap<String, Long> MICROSECONDS = ImmutableMap.of(
            "d", 86_400_000_000L, "h", 3_600_000_000L, "min", 60_000_000L, "s", 1_000_000L, "ms", 1_000L, "us", 1L);
    private static final ImmutableMap<String, Long> BYTES =
            ImmutableMap.of("TB", 1L << 40, "GB", 1L << 30, "MB", 1L << 20, "kB", 1L << 10, "B", 1L);

    static final Syntax<String> TEXT = (_, text) -> new Parsed<>(text, text);

    /// As in PostgreSQL, a label is cut short, and each byte that is not printable ASCII becomes `?`.
    static final Syntax<String> LABEL = (setting, text) -> TEXT.parse(
            setting,
            CharMatcher.inRange(' ', '~')
                    .negate()
                    .replaceFrom(
                            Ascii.truncate(
                                    new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1), MAX_NAME_LENGTH, ""),
                            '?'));

    static final Syntax<Boolean> BOOLEAN = (setting, text) -> {
        try {
            boolean on = TextInput.parse(SqlType.BOOLEAN, text).equals(Value.TRUE);
            return new Parsed<>(on, on ? "on" : "off");
        } catch (SqlError e) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "parameter \"%s\" requires a Boolean value", setting)
                    .causedBy(e);
        }
    };

    static final Syntax<Duration> DURATION = (setting, text) -> {
        Parsed<Long> micros = quantity(setting, text, MICROSECONDS, "ms");
        return new Parsed<>(Duration.of(micros.value(), ChronoUnit.MICROS), micros.text());
    };

    static final Syntax<Long> MEMORY = (setting, text) -> quantity(setting, text, BYTES, "kB");

    static final Syntax<ZoneId> TIME_ZONE = (_, text) -> {
        ZoneId zone = TimeZones.ofSetting(text);
        if (Doubles.tryParse(text) != null) {
            return new Parsed<>(zone, TimeZones.nameOf(zone).replaceAll(":00(?=>|$)", ""));
        }
        // Drivers read the name back, so it stays in the form that they gave.
        return new Parsed<>(zone, zone.getId().equalsIgnoreCase(text) ? zone.getId() : Ascii.toUpperCase(text));
    };

    static final Syntax<String> SCHEMAS = new Syntax<>() {
        @Override
        public Parsed<String> parse(String setting, String text) {
            return TEXT.parse(setting, text);
        }

        @Override
        public String join(String setting, List<String> values) {
            return values.stream()
                    .map(name -> PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"')
                    .collect(Collectors.joining(", "));
        }
    };

    static final Syntax<String> DATE_STYLE = new Syntax<>() {
        private final Syntax<String> part = oneOf("iso", "mdy", "us", "noneuro", "noneuropean", "default");

        @Override
        public Parsed<String> parse(String setting, String text) {
            Splitter.on(',').trimResults().split(text).forEach(word -> part.parse(setting, word));
            return TEXT.parse(setting, "ISO, MDY");
        }

        @Override
        public String join(String setting, List<String> values) {
            return String.join(", ", values);
        }
    };

    /// SQL_ASCII asks for no conversion, which is what Mart does anyway.
    static final Syntax<String> ENCODING =
            (setting, text) -> switch (Ascii.toUpperCase(text).replaceAll("[^A-Z0-9]", "")) {
                case "UTF8", "UNICODE" -> TEXT.parse(setting, "UTF8");
                case "SQLASCII" -> TEXT.parse(setting, "SQL_ASCII");
                default -> throw unsupported(setting, text, "UTF8");
            };

    private Syntaxes() {}

    static Syntax<Long> integer(long min, long max) {
        return (setting, text) -> {
            long value = inRange(setting, number(setting, text, ImmutableMap.of("", 1L), ""), min, max);
            return new Parsed<>(value, Long.toString(value));
        };
    }

    static Syntax<String> oneOf(String... words) {
        return (setting, text) -> {
            String word = Ascii.toLowerCase(text);
            if (!List.of(words).contains(word)) {
                throw unsupported(setting, text, String.join(", ", words));
            }
            return new Parsed<>(word, word);
        };
    }

    /// Takes any spelling of one value of `syntax`, and no other.
    static <T> Syntax<T> only(Syntax<T> syntax, String supported) {
        return (setting, text) -> {
            Parsed<T> parsed = syntax.parse(setting, text);
            if (!parsed.text().equals(supported)) {
                throw unsupported(setting, text, supported);
            }
            return parsed;
        };
    }

    /// A whole number of `baseUnit`, given in the smallest of `units` and shown in the largest that divides it.
    private static Parsed<Long> quantity(String setting, String text, Map<String, Long> units, String baseUnit) {
        long value = inRange(setting, number(setting, text, units, baseUnit), 0, Integer.MAX_VALUE)
                * requireNonNull(units.get(baseUnit));
        Map.Entry<String, Long> unit = Iterables.find(units.entrySet(), entry -> value % entry.getValue() == 0);
        return new Parsed<>(value, value == 0 ? "0" : value / unit.getValue() + unit.getKey());
    }

    /// How many of `baseUnit` the text stands for, rounded.
    private static BigDecimal number(String setting, String text, Map<String, Long> units, String baseUnit) {
        Matcher parts = QUANTITY.matcher(text);
        Long unit = parts.matches() ? units.get(parts.group(2).isEmpty() ? baseUnit : parts.group(2)) : null;
        if (unit == null) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "invalid value for parameter \"%s\": \"%s\"",
                            setting,
                            text)
                    .hint(
                            baseUnit.isEmpty()
                                    ? null
                                    : "Valid units for this parameter are " + String.join(", ", units.keySet()) + ".");
        }
        return new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .divide(BigDecimal.valueOf(requireNonNull(units.get(baseUnit))), 0, RoundingMode.HALF_EVEN);
    }

    private static long inRange(String setting, BigDecimal value, long min, long max) {
        if (value.compareTo(BigDecimal.valueOf(min)) < 0 || value.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "%s is outside the valid range for parameter \"%s\" (%d .. %d)",
                    value,
                    setting,
                    min,
                    max);
        }
        return value.longValueExact();
    }

    private static SqlError unsupported(String setting, String text, String supported) {
        return SqlError.unsupported("value \"" + text + "\" for parameter \"" + setting + "\"")
                .hint("Available values: " + supported + ".");
    }
}
