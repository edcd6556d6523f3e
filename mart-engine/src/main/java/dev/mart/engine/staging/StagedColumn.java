package dev.mart.engine.staging;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.Repeats;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// One column of [StagedRows]. While all that comes is codes of one kind, it keeps codes, which take less memory and
/// are quicker to copy and to encode. After anything else it keeps values.
final class StagedColumn {
    private final Layout layout;
    private final int expectedRows;
    private final CodeList codes;
    /// What the codes mean. For numbers, it is the widest range around the first that came. Null while there are no
    /// codes, or only NULLs of numbers.
    private @Nullable Coding coding;
    private @Nullable VectorBuilder values;
    private boolean keepsValues;
    private int size;

    StagedColumn(Layout layout, int expectedRows, PagePool pages) {
        this.layout = layout;
        this.expectedRows = expectedRows;
        codes = new CodeList(pages);
    }

    /// Appends the `rows` of a [prepared][Staging#prepare] vector. None of them may be [Vector#NULL_ROW].
    void append(Vector source, int[] rows) {
        if (keepsValues || !appendCodes(source, rows)) {
            switchToValues().appendRows(source, rows);
        }
        size += rows.length;
    }

    /// The most bytes that the texts so far would take if `source` made them values, or 0 if it would not.
    long bytesUnfoldedBy(Vector source) {
        return !keepsValues && !(source instanceof DictionaryVector) && coding instanceof Coding.Entries texts
                ? (long) size * ((TextVector) texts.entries()).longestBytes()
                : 0;
    }

    private boolean appendCodes(Vector source, int[] rows) {
        if (source instanceof DictionaryVector texts) {
            if (coding == null || coding.size() < texts.dictionary().size()) {
                coding = texts.coding();
            }
            codes.append(texts.codes(), rows, 0);
            return true;
        }
        return source instanceof RangeVector numbers && appendNumbers(numbers, rows);
    }

    private boolean appendNumbers(RangeVector numbers, int[] rows) {
        Coding.Distances given = numbers.coding();
        if (given.size() == 0) {
            codes.append(numbers.codes(), rows, 0);
            return true;
        }
        Coding.Distances window = coding instanceof Coding.Distances placed ? placed : windowAround(given);
        coding = window;
        boolean fits = window.isOfKind(given) && window.bounds().contains(given.bounds());
        if (fits) {
            codes.append(numbers.codes(), rows, (int) (given.base() - window.base()));
        }
        return fits;
    }

    private static Coding.Distances windowAround(Coding.Distances numbers) {
        long least = LongMath.saturatedSubtract(numbers.base(), (RangeVector.MAX_CODES - numbers.size()) / 2);
        Bounds around = new Bounds(least, LongMath.saturatedAdd(least, RangeVector.MAX_CODES - 1));
        return Coding.Distances.of(around, numbers.layout(), numbers.scale(), true);
    }

    private VectorBuilder switchToValues() {
        VectorBuilder target = values == null ? VectorBuilder.of(layout, expectedRows) : values;
        if (!keepsValues && size > 0) {
            target.appendAll(read(new int[size]));
            codes.clear();
        }
        values = target;
        keepsValues = true;
        return target;
    }

    /// The rows so far, with repeated texts folded. The vector may use `scratch`, which must have a place for each
    /// row, and is spoilt by [#clear].
    Vector read(int[] scratch) {
        if (keepsValues) {
            return Repeats.fold(requireNonNull(values).build());
        }
        codes.copyTo(scratch);
        return switch (coding) {
            case null -> new RangeVector(scratch, Coding.Distances.of(Bounds.EMPTY, layout, 0, true));
            case Coding.Distances window -> new RangeVector(scratch, window).tightenedInto(() -> scratch);
            case Coding.Entries texts -> texts.decode(scratch);
        };
    }

    /// Empties the column. If it needed arrays for values, it keeps them for the next rows.
    void clear() {
        if (keepsValues) {
            requireNonNull(values).clear();
        } else {
            values = null;
        }
        codes.clear();
        coding = null;
        keepsValues = false;
        size = 0;
    }

    long retainedBytes() {
        return codes.retainedBytes() + (values == null ? 0 : values.retainedBytes());
    }
}
