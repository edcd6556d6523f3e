package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What the codes from 0 up to [#size] stand for.
public sealed interface Coding {
    int size();

    Layout layout();

    /// The values of `codes`, which may hold [Vector#NULL_ROW]. The result may keep the array.
    Vector decode(int[] codes);

    /// Whether each code means the same in `other`. It may miss that they do.
    boolean isSameAs(Coding other);

    /// Places in a list of values, which may repeat and may be NULL.
    record Entries(FlatVector entries) implements Coding {
        /// Segments tend to have the same few strings, each in a dictionary of its own.
        private static final int MAX_BYTES_TO_COMPARE = 8192;

        @Override
        public int size() {
            return entries.size();
        }

        @Override
        public Layout layout() {
            return entries.layout();
        }

        @Override
        public Vector decode(int[] codes) {
            return new DictionaryVector(codes, entries);
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean isSameAs(Coding other) {
            return other instanceof Entries(FlatVector theirs)
                    && (entries == theirs
                            || (entries instanceof TextVector text
                                    && theirs instanceof TextVector them
                                    && text.retainedBytes() <= MAX_BYTES_TO_COMPARE
                                    && Arrays.equals(text.ends(), them.ends())
                                    && Arrays.equals(text.starts(), them.starts())
                                    && Arrays.equals(text.bytes(), them.bytes())
                                    && Arrays.equals(text.nulls(), them.nulls())));
        }
    }

    /// The distance from `base` of an integer, or of the digits of a decimal that has `scale`.
    record Distances(long base, int size, Layout layout, int scale, boolean hasNulls) implements Coding {
        /// A code for each number within `bounds`, which an int must be able to count.
        public static Distances of(Bounds bounds, Layout layout, int scale, boolean hasNulls) {
            return bounds.isEmpty()
                    ? new Distances(0, 0, layout, scale, hasNulls)
                    : new Distances(
                            bounds.min(), Math.toIntExact(bounds.max() - bounds.min() + 1), layout, scale, hasNulls);
        }

        /// The numbers that have a code.
        public Bounds bounds() {
            return size == 0 ? Bounds.EMPTY : new Bounds(base, base + (size - 1));
        }

        public boolean isOfKind(Distances other) {
            return layout == other.layout && scale == other.scale;
        }

        @Override
        public FlatVector decode(int[] codes) {
            long[] values = new long[codes.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = base + codes[i];
            }
            return wrap(values, Nulls.select(null, codes, codes.length));
        }

        public FlatVector wrap(long[] numbers, boolean @Nullable [] nulls) {
            return layout == Layout.DECIMAL ? new DecimalVector(numbers, scale, nulls) : new LongVector(numbers, nulls);
        }

        @Override
        public boolean isSameAs(Coding other) {
            return equals(other);
        }
    }
}
