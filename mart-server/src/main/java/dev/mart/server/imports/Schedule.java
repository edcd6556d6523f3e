package dev.mart.server.imports;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A cron expression, read on the clocks of one time zone.
///
/// cron-utils is only asked about times without a zone, because it skips a day on which its hour does not exist. Here,
/// as in Unix cron, such a time falls just after the jump, and a time that comes twice counts once unless the
/// expression is for every hour.
public final class Schedule {
    private static final int FIELDS_WITH_SECONDS = 6;
    private static final int HOUR_FIELD = 2;
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withMinutes()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withHours()
            .withValidRange(0, 23)
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .withStrictRange()
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .withStrictRange()
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .withStrictRange()
            .and()
            .instance());

    private final ExecutionTime times;
    private final boolean everyHour;
    private final ZoneId zone;

    private Schedule(List<String> fields, ZoneId zone) {
        times = ExecutionTime.forCron(PARSER.parse(String.join(" ", fields)).validate());
        everyHour = fields.get(HOUR_FIELD).equals("*");
        this.zone = zone;
    }

    /// Takes the five fields of Unix cron, which a field for seconds may precede.
    public static Schedule parse(String expression, ZoneId zone) {
        List<String> fields = new ArrayList<>(
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(expression));
        if (fields.size() < FIELDS_WITH_SECONDS) {
            fields.addFirst("0");
        }
        if (fields.size() != FIELDS_WITH_SECONDS) {
            throw invalid(expression, "It needs five fields, or six with seconds.");
        }
        Schedule schedule;
        try {
            schedule = new Schedule(fields, zone);
        } catch (RuntimeException e) {
            throw invalid(expression, e.getMessage()).causedBy(e);
        }
        if (schedule.after(LocalDateTime.now(zone)).isEmpty()) {
            throw invalid(expression, "It names no day that exists.");
        }
        return schedule;
    }

    private static SqlError invalid(String expression, @Nullable String why) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid schedule \"%s\"", expression)
                .detail(why)
                .hint("Give the minute, hour, day of the month, month and day of the week, as in '30 2 * * 1-5'.");
    }

    /// The first time after `now`.
    public Optional<Instant> next(Instant now) {
        ZonedDateTime here = now.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
        Optional<LocalDateTime> time = after(here.toLocalDateTime());
        if (!everyHour) {
            while (time.isPresent() && !time.get().atZone(zone).isAfter(here)) {
                time = after(time.get());
            }
            return time.map(local -> local.atZone(zone).toInstant());
        }
        Optional<Instant> next = time.map(local -> instant(local, here.getOffset()));
        // The clocks may go back first, and then show an earlier time again.
        ZoneOffsetTransition change = zone.getRules().nextTransition(now);
        if (change != null
                && change.isOverlap()
                && next.filter(change.getInstant()::isAfter).isEmpty()) {
            return after(change.getDateTimeAfter().minusSeconds(1))
                    .map(local -> instant(local, change.getOffsetAfter()));
        }
        return next;
    }

    private Instant instant(LocalDateTime time, ZoneOffset preferred) {
        return ZonedDateTime.ofLocal(time, zone, preferred).toInstant();
    }

    private Optional<LocalDateTime> after(LocalDateTime time) {
        return times.nextExecution(time.atZone(ZoneOffset.UTC)).map(ZonedDateTime::toLocalDateTime);
    }
}
