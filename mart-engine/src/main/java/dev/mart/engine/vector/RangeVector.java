package dev.mart.engine.vector;

import com.google.common.primitives.Booleans;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Integers, or the digits of decimals, as their distance from a base: half the size of a [FlatVector], and with
/// known bounds. Rows have this form on their way into a table. A code may be [Vector#NULL_ROW] if the coding has
/// NULLs.
public record RangeVector(int[] codes, Coding.Distances coding) implements CodedVector {
    /// One more code must be left for NULL in a stored block.
    public static final int MAX_CODES = Integer.MAX_VALUE - 1;

    /// The same values, with a coding that says no more than is so: its bounds are the least and the greatest value,
    /// and it has NULLs only if a row is. Empty if they are not exact numbers within 31 bits of each other.
    public static Optional<RangeVector> of(Vector values) {
        if (values instanceof RangeVector range) {
            return Optional.of(range.tightened());
        }
        if (values.layout() != Layout.LONG && values.layout() != Layout.DECIMAL) {
            return Optional.empty();
        }
        return switch (values.flatten()) {
            case LongVector integers -> of(integers.values(), integers.nulls(), Layout.LONG, 0);
            case DecimalVector decimals -> of(decimals.unscaled(), decimals.nulls(), Layout.DECIMAL, decimals.scale());
            case BigDecimalVector _, DoubleVector _, TextVector _, IntervalVector _ -> Optional.empty();
        };
    }

    /// The same values: as a RangeVector if they can be one, else flat.
    public static Vector narrow(Vector values) {
        if (values instanceof RangeVector) {
            return values;
        }
        FlatVector flat = values.flatten();
        return of(flat).map(Vector.class::cast).orElse(flat);
    }

    /// The integers `values`, which are overwritten. They stay flat if they are too far apart.
    public static Vector ofInts(int[] values) {
        Bounds bounds = Bounds.of(values);
        if (bounds.isEmpty() || !bounds.hasAtMost(MAX_CODES)) {
            return new LongVector(Arrays.stream(values).asLongStream().toArray(), null);
        }
        int least = (int) bounds.min();
        for (int i = 0; i < values.length; i++) {
            values[i] -= least;
        }
        return new RangeVector(values, Coding.Distances.of(bounds, Layout.LONG, 0, false));
    }

    private static Optional<RangeVector> of(long[] numbers, boolean @Nullable [] nulls, Layout layout, int scale) {
        Bounds bounds = Bounds.of(numbers, nulls);
        if (!bounds.hasAtMost(MAX_CODES)) {
            return Optional.empty();
        }
        int[] codes = new int[numbers.length];
        long least = bounds.min();
        for (int i = 0; i < codes.length; i++) {
            codes[i] = (int) (numbers[i] - least);
        }
        for (int i = 0; nulls != null && i < codes.length; i++) {
            codes[i] |= -Nulls.bit(nulls[i]);
        }
        boolean hasNulls = nulls != null && Booleans.contains(nulls, true);
        return Optional.of(new RangeVector(codes, Coding.Distances.of(bounds, layout, scale, hasNulls)));
    }

    /// Copies the codes, with the one after the greatest for NULL.
    public void copyCodes(int[] into) {
        int nullCode = coding.size();
        for (int i = 0; i < codes.length; i++) {
            into[i] = Math.min(codes[i] & Integer.MAX_VALUE, nullCode);
        }
    }

    private RangeVector tightened() {
        return tightenedInto(() -> new int[codes.length]);
    }

    /// See [#of]. If the codes must change, they go into the array that `target` gives, which may be their own.
    public RangeVector tightenedInto(Supplier<int[]> target) {
        int least = Integer.MAX_VALUE;
        int greatest = NULL_ROW;
        int signs = 0;
        for (int code : codes) {
            least = Math.min(least, code & Integer.MAX_VALUE);
            greatest = Math.max(greatest, code);
            signs |= code;
        }
        Bounds bounds = greatest < 0 ? Bounds.EMPTY : new Bounds(coding.base() + least, coding.base() + greatest);
        return new RangeVector(
                least == 0 ? codes : lowered(least, target.get()),
                Coding.Distances.of(bounds, coding.layout(), coding.scale(), signs < 0));
    }

    private int[] lowered(int by, int[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = (codes[i] - by) | (codes[i] >> 31);
        }
        return into;
    }

    @Override
    public int size() {
        return codes.length;
    }

    @Override
    public void readCodes(int[] into) {
        System.arraycopy(codes, 0, into, 0, codes.length);
    }

    @Override
    public DictionaryVector withEntries(FlatVector entries) {
        int[] places = new int[codes.length];
        copyCodes(places);
        return new DictionaryVector(places, entries);
    }

    @Override
    public boolean isNull(int row) {
        return codes[row] < 0;
    }

    @Override
    public Value valueAt(int row) {
        return coding.decode(new int[] {codes[row]}).valueAt(0);
    }

    @Override
    public RangeVector select(int[] rows, int count) {
        boolean hasNulls = coding.hasNulls() || Nulls.hasNullRow(rows, count);
        return new RangeVector(
                Rows.gather(codes, rows, count, NULL_ROW),
                Coding.Distances.of(coding.bounds(), coding.layout(), coding.scale(), hasNulls));
    }

    @Override
    public FlatVector flatten() {
        return coding.decode(codes);
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * codes.length;
    }
}
