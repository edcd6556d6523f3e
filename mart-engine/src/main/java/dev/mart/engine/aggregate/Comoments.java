package dev.mart.engine.aggregate;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.DoubleBuilder;
import java.util.Arrays;

/// Sums of products of deviations from the mean, in numbered slots. They are kept by the method of Youngs and
/// Cramer, as in PostgreSQL, which loses no precision when the mean is far larger than the deviations.
public final class Comoments {
    /// The count, the sum of x, the sum of y, and the sum of products.
    static final int FIELDS = 4;

    private double[] fields;

    public Comoments(int slots) {
        fields = new double[slots * FIELDS];
    }

    public void clear(int slot) {
        Arrays.fill(fields, slot * FIELDS, (slot + 1) * FIELDS, 0);
    }

    public void add(int slot, double x, double y) {
        int at = slot * FIELDS;
        double count = fields[at] + 1;
        double deviations = (x * count - (fields[at + 1] + x)) * (y * count - (fields[at + 2] + y));
        boolean finite = Double.isFinite(x) && Double.isFinite(y);
        update(at, 1, x, y, !finite ? Double.NaN : count == 1 ? 0 : deviations / (count * (count - 1)), finite);
    }

    public void merge(int slot, Comoments source, int sourceSlot) {
        double[] other = source.fields;
        int from = sourceSlot * FIELDS;
        merge(slot, other[from], other[from + 1], other[from + 2], other[from + 3]);
    }

    public void appendResult(int slot, DoubleBuilder results) {
        if (fields[slot * FIELDS] == 0) {
            results.appendNull();
        } else {
            results.appendDouble(fields[slot * FIELDS + 3]);
        }
    }

    void merge(int slot, double count, double sumX, double sumY, double products) {
        int at = slot * FIELDS;
        double own = fields[at];
        double between = own == 0 || count == 0
                ? 0
                : own
                        * count
                        * (fields[at + 1] / own - sumX / count)
                        * (fields[at + 2] / own - sumY / count)
                        / (own + count);
        update(at, count, sumX, sumY, products + between, !Double.isNaN(products));
    }

    double field(int slot, int field) {
        return fields[slot * FIELDS + field];
    }

    void growTo(int slots) {
        if (slots * FIELDS > fields.length) {
            fields = Arrays.copyOf(fields, Math.max(slots * FIELDS, 2 * fields.length));
        }
    }

    long retainedBytes() {
        return (long) Double.BYTES * fields.length;
    }

    /// An input that is not finite makes the products NaN for good. Without one, an infinity is an overflow.
    private void update(int at, double count, double sumX, double sumY, double products, boolean finite) {
        boolean allFinite = finite && !Double.isNaN(fields[at + 3]);
        fields[at] += count;
        fields[at + 1] += sumX;
        fields[at + 2] += sumY;
        fields[at + 3] += products;
        if (allFinite
                && !(Double.isFinite(fields[at + 1])
                        && Double.isFinite(fields[at + 2])
                        && Double.isFinite(fields[at + 3]))) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
        }
    }
}
