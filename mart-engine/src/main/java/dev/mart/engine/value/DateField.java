package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/// The units of interval text, `date_trunc` and `extract`, with the spellings that PostgreSQL takes.
public enum DateField {
    MICROSECOND(0, 1, "us usec usecs usecond useconds microsecon"),
    MILLISECOND(0, 1000, "ms msec msecs msecond mseconds millisecon"),
    SECOND(0, DateTimes.MICROS_PER_SECOND, "s sec secs seconds"),
    MINUTE(0, DateTimes.MICROS_PER_MINUTE, "m min mins minutes"),
    HOUR(0, DateTimes.MICROS_PER_HOUR, "h hr hrs hours"),
    DAY(0, DateTimes.MICROS_PER_DAY, "d days"),
    WEEK(0, 7 * DateTimes.MICROS_PER_DAY, "w weeks"),
    MONTH(1, 0, "mon mons months"),
    QUARTER(3, 0, "qtr"),
    YEAR(12, 0, "y yr yrs years"),
    DECADE(120, 0, "dec decs decades"),
    CENTURY(1200, 0, "c cent centuries"),
    MILLENNIUM(12_000, 0, "mil mils millennia"),
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    JULIAN,
    EPOCH,
    TIMEZONE,
    TIMEZONE_HOUR,
    TIMEZONE_MINUTE;

    /// PostgreSQL looks no further into a unit's name.
    private static final int SIGNIFICANT_LETTERS = 10;
    private static final ImmutableMap<String, DateField> BY_NAME = Arrays.stream(values())
            .flatMap(field -> Splitter.on(' ')
                    .omitEmptyStrings()
                    .splitToStream(field.name() + " " + field.spellings)
                    .map(name -> Map.entry(key(name), field)))
            .distinct()
            .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final int months;
    private final long micros;
    private final String spellings;

    DateField() {
        this(0, 0, "");
    }

    DateField(int months, long micros, String spellings) {
        this.months = months;
        this.micros = micros;
        this.spellings = spellings;
    }

    public static Optional<DateField> named(String name) {
        return Optional.ofNullable(BY_NAME.get(key(name)));
    }

    /// The length of a unit from [#MONTH] to [#MILLENNIUM]; else 0.
    public int months() {
        return months;
    }

    /// The length of a unit from [#MICROSECOND] to [#WEEK]; else 0.
    public long micros() {
        return micros;
    }

    /// Whether this is a length of time, and not just something to extract.
    public boolean isUnit() {
        return months > 0 || micros > 0;
    }

    public boolean isWithinDay() {
        return micros > 0 && micros < DateTimes.MICROS_PER_DAY;
    }

    private static String key(String name) {
        return Ascii.toLowerCase(Ascii.truncate(name, SIGNIFICANT_LETTERS, ""));
    }
}
