package dev.mart.engine.value;

import dev.mart.common.type.Value;
import dev.mart.engine.vector.IntervalVector;
import java.math.BigDecimal;

/// An interval that is put together from amounts of several units. A fraction of a unit spills into the smaller
/// ones, as in PostgreSQL. Overflow throws [ArithmeticException].
public final class IntervalAmounts {
    private int months;
    private int days;
    private long micros;

    public void add(BigDecimal amount, DateField unit) {
        long whole = amount.toBigInteger().longValueExact();
        double fraction = amount.remainder(BigDecimal.ONE).doubleValue();
        if (unit.months() > 1) {
            addMonths(Math.multiplyExact(whole, unit.months()));
            addMonths((long) Math.rint(fraction * unit.months()));
        } else if (unit.months() == 1) {
            addMonths(whole);
            addDays(0, fraction * IntervalVector.DAYS_PER_MONTH);
        } else if (unit.micros() >= DateTimes.MICROS_PER_DAY) {
            long unitDays = unit.micros() / DateTimes.MICROS_PER_DAY;
            addDays(Math.multiplyExact(whole, unitDays), fraction * (double) unitDays);
        } else {
            addMicros(Math.multiplyExact(whole, unit.micros()), fraction * (double) unit.micros());
        }
    }

    public Value.Interval total() {
        return new Value.Interval(months, days, micros);
    }

    void negate() {
        months = Math.negateExact(months);
        days = Math.negateExact(days);
        micros = Math.negateExact(micros);
    }

    private void addMonths(long count) {
        months = Math.addExact(months, Math.toIntExact(count));
    }

    private void addDays(long count, double more) {
        days = Math.addExact(days, Math.toIntExact(count + (long) more));
        addMicros(0, more % 1 * DateTimes.MICROS_PER_DAY);
    }

    private void addMicros(long count, double more) {
        micros = Math.addExact(micros, Math.addExact(count, (long) more + (long) Math.rint(more % 1)));
    }
}
