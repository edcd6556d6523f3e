package dev.mart.server.copy;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.value.Integers;
import dev.mart.engine.value.Utf8;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/// COPY's `FORMAT batches`, in which `mart load` sends the columns of a file that has types without spelling them
/// out. Each frame is its length in four big-endian bytes, and then a batch as [BatchCodec] writes it. A column
/// either [#holds] values of its type, or is text that is read as in the other formats.
public final class BatchFormat {
    public static final String NAME = "batches";
    /// As long as a line may be.
    public static final int MAX_FRAME_BYTES = Lines.MAX_BYTES;
    /// Rows times columns. Equal values take no bytes, so a frame's length alone would not bound its memory.
    public static final int MAX_FRAME_VALUES = 1 << 18;

    private BatchFormat() {}

    /// Whether a column of `type` can store each of the values exactly as it is. False for the types that are always
    /// sent as text, and for infinite dates and timestamps.
    public static boolean holds(SqlType type, FlatVector values) {
        TypeKind kind = type.kind();
        return switch (values) {
            case LongVector longs -> kind.layout() == Layout.LONG && holds(type, longs);
            case DoubleVector doubles -> kind == TypeKind.DOUBLE || (kind == TypeKind.REAL && areFloats(doubles));
            case DecimalVector decimals -> kind == TypeKind.DECIMAL && holds(type, decimals);
            case TextVector text -> (kind == TypeKind.TEXT || kind == TypeKind.VARCHAR) && holds(type, text);
            case BigDecimalVector _, IntervalVector _ -> false;
        };
    }

    /// Whether the values are codes, and `type` [#holds] all that these could stand for, which is quick to tell.
    public static boolean holdsAllCodes(SqlType type, Vector values) {
        return switch (values) {
            case DictionaryVector coded -> coded.sharesShortTexts() && holds(type, coded.dictionary());
            // A time that must be rounded can lie between two that need not be.
            case RangeVector(int[] _, Coding.Distances coding) ->
                (coding.layout() == Layout.DECIMAL || type.precision() == SqlType.UNBOUNDED)
                        && coding.size() > 0
                        && holds(type, coding.decode(new int[] {0, coding.size() - 1}));
            case CodedVector _, FlatVector _ -> false;
        };
    }

    private static boolean holds(SqlType type, LongVector longs) {
        Bounds bounds = Bounds.of(longs.values(), longs.nulls());
        LongPredicate inRange = switch (type.kind()) {
            case BOOLEAN -> value -> value == 0 || value == 1;
            case SMALLINT, INTEGER, BIGINT -> value -> Integers.fits(value, type.kind());
            case DATE -> DateTimes::isValidDate;
            case TIME -> micros -> micros >= 0 && micros <= DateTimes.MICROS_PER_DAY;
            case TIMESTAMP, TIMESTAMPTZ -> DateTimes::isValid;
            default -> _ -> false;
        };
        return bounds.isEmpty()
                || (inRange.test(bounds.min())
                        && inRange.test(bounds.max())
                        && (type.precision() == SqlType.UNBOUNDED
                                || all(
                                        longs,
                                        row -> DateTimes.round(longs.values()[row], type) == longs.values()[row])));
    }

    private static boolean areFloats(DoubleVector doubles) {
        return all(doubles, row -> Double.compare((float) doubles.values()[row], doubles.values()[row]) == 0);
    }

    private static boolean holds(SqlType type, DecimalVector decimals) {
        if (decimals.scale() < 0 || decimals.scale() > Decimals.MAX_SCALE) {
            return false;
        }
        if (type.precision() == SqlType.UNBOUNDED) {
            return true;
        }
        long greatest = Decimals.powerOfTen(Math.min(type.precision(), Decimals.LONG_DIGITS)) - 1;
        return decimals.scale() == type.scale()
                && new Bounds(-greatest, greatest).contains(Bounds.of(decimals.unscaled(), decimals.nulls()));
    }

    private static boolean holds(SqlType type, TextVector text) {
        byte[] bytes = text.bytes();
        if (!Words.isPlainAscii(bytes)
                && !all(text, row -> Utf8.isValid(bytes, text.starts()[row], text.ends()[row]))) {
            return false;
        }
        return type.precision() == SqlType.UNBOUNDED
                || all(
                        text,
                        row -> Utf8.skip(bytes, text.starts()[row], text.ends()[row], type.precision())
                                == text.ends()[row]);
    }

    private static boolean all(FlatVector values, IntPredicate testOfRow) {
        return IntStream.range(0, values.size()).allMatch(row -> values.isNull(row) || testOfRow.test(row));
    }
}
