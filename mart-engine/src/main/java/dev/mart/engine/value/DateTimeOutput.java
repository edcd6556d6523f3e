package dev.mart.engine.value;

import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Writes dates and times in the `ISO` date style, and intervals in the `postgres` style.
final class DateTimeOutput {
    private DateTimeOutput() {}

    static void writeDate(long date, ByteOutput out) {
        if (DateTimes.isFiniteDate(date)) {
            out.writeAscii(writeDay(date, out));
        } else {
            writeInfinity(date, out);
        }
    }

    /// With a `zone`, the timestamp is an instant, and is shown in that zone with its offset.
    static void writeTimestamp(long timestamp, @Nullable ZoneId zone, ByteOutput out) {
        if (!DateTimes.isFinite(timestamp)) {
            writeInfinity(timestamp, out);
            return;
        }
        int offset = zone == null ? 0 : DateTimes.offsetSeconds(timestamp, zone);
        long local = timestamp + offset * DateTimes.MICROS_PER_SECOND;
        String era = writeDay(DateTimes.dateOf(local), out);
        out.writeByte(' ');
        writeTime(DateTimes.timeOf(local), out);
        if (zone != null) {
            writePart(offset < 0 ? '-' : '+', offset / 3600, out);
            if (offset % 3600 != 0) {
                writePart(':', offset / 60 % 60, out);
            }
            if (offset % 60 != 0) {
                writePart(':', offset % 60, out);
            }
        }
        out.writeAscii(era);
    }

    /// Writes the magnitude of `micros`, which may be more than a day.
    static void writeTime(long micros, ByteOutput out) {
        out.writeDigits(micros / DateTimes.MICROS_PER_HOUR, 2);
        writePart(':', micros / DateTimes.MICROS_PER_MINUTE % 60, out);
        writePart(':', micros / DateTimes.MICROS_PER_SECOND % 60, out);
        long fraction = micros % DateTimes.MICROS_PER_SECOND;
        if (fraction != 0) {
            int digits = DateTimes.FRACTION_DIGITS;
            for (; fraction % 10 == 0; fraction /= 10) {
                digits--;
            }
            out.writeByte('.');
            out.writeDigits(fraction, digits);
        }
    }

    static void writeInterval(int months, int days, long micros, ByteOutput out) {
        long previous = writeAmount(months / 12, " year", 0, out);
        previous = writeAmount(months % 12, " mon", previous, out);
        previous = writeAmount(days, " day", previous, out);
        if (micros != 0 || previous == 0) {
            writeSign(micros, previous, out);
            writeTime(micros, out);
        }
    }

    /// Returns the last amount written so far, or 0 if there is none.
    private static long writeAmount(long amount, String unit, long previous, ByteOutput out) {
        if (amount == 0) {
            return previous;
        }
        writeSign(amount, previous, out);
        out.writeDigits(amount, 1);
        out.writeAscii(unit);
        if (amount != 1) {
            out.writeByte('s');
        }
        return amount;
    }

    private static void writeSign(long amount, long previous, ByteOutput out) {
        if (previous != 0) {
            out.writeByte(' ');
        }
        if (amount < 0 || previous < 0) {
            out.writeByte(amount < 0 ? '-' : '+');
        }
    }

    /// Returns the era, which goes at the very end of the value.
    private static String writeDay(long date, ByteOutput out) {
        LocalDate day = DateTimes.localDate(date);
        out.writeDigits(day.getYear() > 0 ? day.getYear() : 1 - day.getYear(), 4);
        writePart('-', day.getMonthValue(), out);
        writePart('-', day.getDayOfMonth(), out);
        return day.getYear() > 0 ? "" : " BC";
    }

    private static void writePart(char separator, long value, ByteOutput out) {
        out.writeByte(separator);
        out.writeTwoDigits((int) Math.abs(value));
    }

    private static void writeInfinity(long sign, ByteOutput out) {
        out.writeAscii(sign < 0 ? "-infinity" : "infinity");
    }
}
