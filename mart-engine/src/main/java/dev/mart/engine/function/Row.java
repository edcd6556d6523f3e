package dev.mart.engine.function;

import dev.mart.common.type.Value;
import dev.mart.engine.value.TimeZones;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A cursor over [Arguments], for functions that are written for one row at a time.
final class Row {
    private final FlatVector[] vectors;
    private final int[] masks;
    /// What [#prepared] last made of each argument, and from which of its rows.
    private final @Nullable Object[] prepared;
    private final int[] preparedAt;
    private int index;

    Row(Arguments arguments) {
        vectors = arguments.vectors().toArray(FlatVector[]::new);
        masks = new int[vectors.length];
        Arrays.setAll(masks, arguments::mask);
        prepared = new Object[vectors.length];
        preparedAt = new int[vectors.length];
    }

    void moveTo(int row) {
        index = row;
    }

    /// How many arguments the call has.
    int count() {
        return vectors.length;
    }

    FlatVector vector(int argument) {
        return vectors[argument];
    }

    /// Where this row is in the argument's [#vector].
    int at(int argument) {
        return index & masks[argument];
    }

    boolean isNull(int argument) {
        return vectors[argument].isNull(at(argument));
    }

    long int64(int argument) {
        return ((LongVector) vectors[argument]).values()[at(argument)];
    }

    int int32(int argument) {
        return (int) int64(argument);
    }

    /// An optional argument.
    int int32(int argument, int absent) {
        return argument < count() ? int32(argument) : absent;
    }

    double float64(int argument) {
        return ((DoubleVector) vectors[argument]).values()[at(argument)];
    }

    BigDecimal decimal(int argument) {
        return BigDecimalVector.decimalAt(vectors[argument], at(argument));
    }

    Value.Interval interval(int argument) {
        IntervalVector spans = (IntervalVector) vectors[argument];
        int at = at(argument);
        return new Value.Interval(spans.months()[at], spans.days()[at], spans.micros()[at]);
    }

    TextVector texts(int argument) {
        return (TextVector) vectors[argument];
    }

    String text(int argument) {
        return texts(argument).stringAt(at(argument));
    }

    /// An optional argument.
    String text(int argument, String absent) {
        return argument < count() ? text(argument) : absent;
    }

    byte[] bytes(int argument) {
        return texts(argument).bytes();
    }

    int start(int argument) {
        return texts(argument).starts()[at(argument)];
    }

    int end(int argument) {
        return texts(argument).ends()[at(argument)];
    }

    /// A text argument as a pattern, a unit or the like. It is prepared again only when the text changes.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T prepared(int argument, Function<String, T> prepare) {
        Object last = prepared[argument];
        int at = at(argument);
        if (last == null
                || (at != preparedAt[argument]
                        && texts(argument).compare(at, texts(argument), preparedAt[argument]) != 0)) {
            last = prepare.apply(text(argument));
            prepared[argument] = last;
            preparedAt[argument] = at;
        }
        return (T) last;
    }

    /// The last argument, as a time zone.
    ZoneId zone() {
        return prepared(count() - 1, TimeZones::named);
    }
}
