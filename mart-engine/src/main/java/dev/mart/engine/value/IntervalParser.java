package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads one interval in PostgreSQL's form (`1 year 2 days 03:04:05 ago`), SQL's (`1-2 3 4:05:06`) or ISO 8601's
/// (`P1Y2DT3H`).
public final class IntervalParser {
    private static final int MAX_LENGTH = 256;
    private static final Pattern FIELD = Pattern.compile("""
        (?x) [\\s,@]*+ (?:
          (?<sign>[+-]?) \\s*+ (?:
              (?<clock> \\d+:\\d+(?::\\d+)?(?:\\.\\d*)? )
            | (?<years>\\d+)-(?<months>\\d+)
            | (?<amount> \\d+\\.?\\d* | \\.\\d+ ) \\s*+ (?<unit> (?!ago)[a-z]+ )?
          )
        | (?<ago>ago)
        ) [\\s,]*+\
        """);
    private static final Pattern ISO_FIELD = Pattern.compile("(-?(?:\\d+\\.?\\d*|\\.\\d+))([YMWDHS])|T");
    private static final Pattern ISO_ALTERNATIVE =
            Pattern.compile("P(\\d+)-(\\d+)-(\\d+)(?:T(\\d+):(\\d+):(\\d+\\.?\\d*))?");

    private final String text;
    private final IntervalAmounts sum = new IntervalAmounts();
    private final Set<DateField> seen = EnumSet.noneOf(DateField.class);

    private IntervalParser(String text) {
        this.text = text;
    }

    /// A last number without a unit counts `lastUnit`: seconds, unless the type says otherwise.
    public static Value.Interval parse(String text, DateField lastUnit) {
        IntervalParser parser = new IntervalParser(text);
        try {
            parser.require(text.length() <= MAX_LENGTH);
            if (text.startsWith("P")) {
                parser.readIso(ISO_ALTERNATIVE.matcher(text).replaceFirst(IntervalParser::withDesignators));
            } else {
                parser.readFields(lastUnit);
            }
        } catch (ArithmeticException overflow) {
            throw parser.outOfRange().causedBy(overflow);
        }
        return parser.sum.total();
    }

    private void readFields(DateField lastUnit) {
        List<MatchResult> fields = new ArrayList<>();
        Matcher matcher = FIELD.matcher(Ascii.toLowerCase(text));
        for (int at = 0; at < text.length(); at = matcher.end()) {
            require(matcher.region(at, text.length()).lookingAt());
            fields.add(matcher.toMatchResult());
        }
        // Backwards, because a number without a unit counts days if hours follow it.
        DateField implied = lastUnit;
        for (MatchResult field : fields.reversed()) {
            if (field.group("clock") != null) {
                readClock(field.group("sign"), field.group("clock"));
                implied = DateField.DAY;
            } else if (field.group("years") != null) {
                BigDecimal months = new BigDecimal(field.group("sign") + field.group("months"));
                requireBelow(months, 12);
                sum.add(new BigDecimal(field.group("sign") + field.group("years")), DateField.YEAR);
                add(months, DateField.MONTH);
            } else if (field.group("amount") != null) {
                DateField unit = field.group("unit") == null
                        ? implied
                        : DateField.named(field.group("unit")).orElseThrow(this::invalid);
                require(unit.isUnit() && unit != DateField.QUARTER);
                add(new BigDecimal(field.group("sign") + field.group("amount")), unit);
                implied = unit == DateField.HOUR ? DateField.DAY : unit;
            }
        }
        require(!seen.isEmpty());
        if (fields.stream().anyMatch(field -> field.group("ago") != null)) {
            sum.negate();
        }
    }

    private void readClock(String sign, String clock) {
        List<BigDecimal> parts = new ArrayList<>(Splitter.on(':')
                .splitToStream(clock)
                .map(part -> new BigDecimal(sign + part))
                .toList());
        if (parts.size() == 2) {
            // 1:30 is hours and minutes, but 1:30.5 is minutes and seconds.
            parts.add(clock.contains(".") ? 0 : 2, BigDecimal.ZERO);
        }
        requireBelow(parts.get(1), 60);
        requireBelow(parts.get(2), 61);
        add(parts.get(0), DateField.HOUR);
        add(parts.get(1), DateField.MINUTE);
        add(parts.get(2), DateField.SECOND);
    }

    private static String withDesignators(MatchResult alternative) {
        return "P$1Y$2M$3D" + (alternative.group(4) == null ? "" : "T$4H$5M$6S");
    }

    private void readIso(String iso) {
        require(iso.length() > 1);
        Matcher field = ISO_FIELD.matcher(iso);
        String part = "P";
        for (int at = 1; at < iso.length(); at = field.end()) {
            require(field.region(at, iso.length()).lookingAt());
            if (field.group(1) == null) {
                part = "T";
                continue;
            }
            DateField unit = switch (part + field.group(2)) {
                case "PY" -> DateField.YEAR;
                case "PM" -> DateField.MONTH;
                case "PW" -> DateField.WEEK;
                case "PD" -> DateField.DAY;
                case "TH" -> DateField.HOUR;
                case "TM" -> DateField.MINUTE;
                case "TS" -> DateField.SECOND;
                default -> throw invalid();
            };
            sum.add(new BigDecimal(field.group(1)), unit);
        }
    }

    private void add(BigDecimal amount, DateField unit) {
        require(seen.add(unit));
        sum.add(amount, unit);
    }

    private void requireBelow(BigDecimal amount, int limit) {
        if (amount.abs().compareTo(BigDecimal.valueOf(limit)) >= 0) {
            throw outOfRange();
        }
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw invalid();
        }
    }

    private SqlError invalid() {
        return SqlError.of(SqlState.INVALID_DATETIME_FORMAT, "invalid input syntax for type interval: \"%s\"", text);
    }

    private SqlError outOfRange() {
        return SqlError.of(SqlState.INTERVAL_FIELD_OVERFLOW, "interval field value out of range: \"%s\"", text);
    }
}
