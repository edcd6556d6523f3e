package dev.mart.server.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");

    /// Oslo's clocks jump from 02:00 to 03:00 on 30 March 2025, and go back from 03:00 to 02:00 on 26 October.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        30 2 * * *       | 2025-03-29T02:00+01:00    | 03-29T02:30+01:00 03-30T03:30+02:00 03-31T02:30+02:00
        30 2 * * *       | 2025-10-25T02:30+02:00    | 10-26T02:30+02:00 10-27T02:30+01:00
        30 2 * * *       | 2025-10-26T02:10+01:00    | 10-27T02:30+01:00
        */30 * * * *     | 2025-03-30T01:00+01:00    | 03-30T01:30+01:00 03-30T03:00+02:00 03-30T03:30+02:00
        */30 * * * *     | 2025-10-26T02:00+02:00    | 10-26T02:30+02:00 10-26T02:00+01:00 10-26T02:30+01:00 10-26T03:00+01:00
        0 6 * * mon-fri  | 2025-01-03T06:00+01:00    | 01-06T06:00+01:00 01-07T06:00+01:00
        0 0 * * 0        | 2025-01-01T00:00+01:00    | 01-05T00:00+01:00
        0 0 * * 7        | 2025-01-01T00:00+01:00    | 01-05T00:00+01:00
        0 0 15 * 1       | 2025-01-12T00:00+01:00    | 01-13T00:00+01:00 01-15T00:00+01:00 01-20T00:00+01:00
        0 0 31 * *       | 2025-01-31T00:00+01:00    | 03-31T00:00+02:00
        */20 * * * * *   | 2025-01-01T00:00:20.5+01:00 | 01-01T00:00:40+01:00 01-01T00:01+01:00
        """)
    void givesTheTimesThatUnixCronWould(String expression, OffsetDateTime start, String expected) {
        Schedule schedule = Schedule.parse(expression, OSLO);
        Instant now = start.toInstant();
        for (String time : Splitter.on(' ').split(expected)) {
            now = schedule.next(now).orElseThrow();
            assertThat(now.atZone(OSLO).toOffsetDateTime()).hasToString("2025-" + time);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "daily",
                "* * * *",
                "60 * * * *",
                "0 24 * * *",
                "*/0 * * * *",
                "0 0 30 2 *",
                "0 5-2 * * *",
                "0 0 L * *",
                "* * * * * * *"
            })
    void refusesWhatIsNoSchedule(String expression) {
        assertThatThrownBy(() -> Schedule.parse(expression, OSLO)).hasMessageStartingWith("invalid schedule");
    }
}
