package dev.mart.engine.key;

import com.google.common.math.LongMath;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Every combination of the codes of some columns, each with a *slot* of its own, so that an array can do the work of
/// a hash table. Along each axis, NULL comes after the codes.
public final class KeySpace {
    /// The most slots that a space may have.
    public static final int MAX_SLOTS = 1 << 23;

    /// A range of numbers is given this fraction more at each end, since later rows tend to reach a little further.
    private static final int MARGIN_DIVISOR = 32;

    private final List<Coding> axes;
    private final int size;

    private KeySpace(List<Coding> axes, int size) {
        this.axes = axes;
        this.size = size;
    }

    /// Empty if it would have over `maxSlots`.
    public static Optional<KeySpace> of(List<Coding> axes, int maxSlots) {
        long size = 1;
        for (Coding axis : axes) {
            size *= axis.size() + 1L;
            if (size > maxSlots) {
                return Optional.empty();
            }
        }
        return Optional.of(new KeySpace(axes, (int) size));
    }

    /// A space for these keys and for others like them, with the numbers of `old` too. Empty if there is none.
    public static Optional<KeySpace> around(Batch keys, @Nullable KeySpace old) {
        List<Coding> axes = new ArrayList<>();
        for (Vector column : keys.columns()) {
            Coding own = codingOf(column);
            if (own == null) {
                return Optional.empty();
            }
            Coding before = old == null ? null : old.axes.get(axes.size());
            Coding axis = before != null && covers(before, own)
                    ? before
                    : own instanceof Coding.Distances numbers ? widened(numbers, before) : own;
            if (axis == null) {
                return Optional.empty();
            }
            axes.add(axis);
        }
        return of(axes, MAX_SLOTS);
    }

    public int size() {
        return size;
    }

    public List<Coding> axes() {
        return axes;
    }

    /// Whether no two slots have equal keys, which a dictionary does not promise.
    public boolean hasDistinctKeys() {
        return axes.stream().allMatch(Coding.Distances.class::isInstance);
    }

    /// Whether the slots mean the same in `other`.
    public boolean isSameAs(KeySpace other) {
        for (int i = 0; i < axes.size(); i++) {
            if (!axes.get(i).isSameAs(other.axes.get(i))) {
                return false;
            }
        }
        return true;
    }

    /// Whether every row has a slot.
    public boolean covers(Batch keys) {
        for (int i = 0; i < axes.size(); i++) {
            Coding own = codingOf(keys.column(i));
            if (own == null || !covers(axes.get(i), own)) {
                return false;
            }
        }
        return true;
    }

    /// Puts each row's slot at the start of `slots`. The space must [cover][#covers] the keys. `scratch` needs room for
    /// the rows only if there are several axes.
    public void findSlots(Batch keys, int[] slots, int[] scratch) {
        int rows = keys.size();
        place(keys.column(0), axes.getFirst(), slots);
        for (int axis = 1; axis < axes.size(); axis++) {
            place(keys.column(axis), axes.get(axis), scratch);
            combine(slots, axes.get(axis), scratch, rows);
        }
    }

    /// Takes `count` slots among the axes so far on to those with `axis` too, given their `places` along it.
    public static void combine(int[] slots, Coding axis, int[] places, int count) {
        int length = axis.size() + 1;
        for (int i = 0; i < count; i++) {
            slots[i] = slots[i] * length + places[i];
        }
    }

    /// The keys that have these slots.
    public Batch keysOf(int[] slots) {
        Vector[] columns = new Vector[axes.size()];
        int[] rest = slots.clone();
        for (int axis = columns.length - 1; axis >= 0; axis--) {
            int nullPlace = axes.get(axis).size();
            int[] codes = new int[slots.length];
            for (int i = 0; i < codes.length; i++) {
                int quotient = axis == 0 ? 0 : rest[i] / (nullPlace + 1);
                int place = rest[i] - quotient * (nullPlace + 1);
                codes[i] = place == nullPlace ? Vector.NULL_ROW : place;
                rest[i] = quotient;
            }
            columns[axis] = axes.get(axis).decode(codes);
        }
        return new Batch(List.of(columns), slots.length);
    }

    /// Each row's place along one axis.
    private static void place(Vector column, Coding axis, int[] places) {
        int rows = column.size();
        int nullPlace = axis.size();
        long base = axis instanceof Coding.Distances numbers ? numbers.base() : 0;
        if (column instanceof CodedVector coded) {
            coded.readCodes(places);
            int shift = coded.coding() instanceof Coding.Distances own ? (int) (own.base() - base) : 0;
            for (int i = 0; i < rows; i++) {
                int isNull = places[i] >> 31;
                places[i] = ((places[i] + shift) & ~isNull) | (nullPlace & isNull);
            }
            return;
        }
        long[] values = ((LongVector) column).values();
        for (int i = 0; i < rows; i++) {
            places[i] = (int) (values[i] - base);
        }
        boolean[] nulls = ((LongVector) column).nulls();
        for (int i = 0; nulls != null && i < rows; i++) {
            places[i] = nulls[i] ? nullPlace : places[i];
        }
    }

    /// Null for values that have no codes, and are not integers close enough together to be their own.
    private static @Nullable Coding codingOf(Vector column) {
        return switch (column) {
            case CodedVector coded -> coded.coding();
            case LongVector(long[] values, boolean[] nulls) -> spanning(Bounds.of(values, nulls), Layout.LONG, 0);
            case FlatVector _ -> null;
        };
    }

    private static boolean covers(Coding axis, Coding own) {
        if (axis instanceof Coding.Distances wide && own instanceof Coding.Distances narrow) {
            return wide.isOfKind(narrow) && wide.bounds().contains(narrow.bounds());
        }
        return axis.isSameAs(own);
    }

    private static @Nullable Coding widened(Coding.Distances own, @Nullable Coding before) {
        Bounds bounds = before instanceof Coding.Distances old && old.isOfKind(own)
                ? own.bounds().span(old.bounds())
                : own.bounds();
        if (!bounds.isEmpty() && bounds.hasAtMost(MAX_SLOTS)) {
            long margin = (bounds.max() - bounds.min()) / MARGIN_DIVISOR;
            bounds = new Bounds(
                    LongMath.saturatedSubtract(bounds.min(), margin), LongMath.saturatedAdd(bounds.max(), margin));
        }
        return spanning(bounds, own.layout(), own.scale());
    }

    private static @Nullable Coding spanning(Bounds bounds, Layout layout, int scale) {
        return bounds.hasAtMost(MAX_SLOTS) ? Coding.Distances.of(bounds, layout, scale, true) : null;
    }
}
