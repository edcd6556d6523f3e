package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;

/// Reads values of one type from PostgreSQL's binary form. Any thread may use it.
public interface BinaryInput {
    /// Appends the value in `bytes[from]` up to `bytes[to]` to a builder of the type's layout. The type's length,
    /// precision and scale apply as in an assignment.
    void read(byte[] bytes, int from, int to, VectorBuilder into);

    static BinaryInput of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> longs(1, value -> value != 0 ? 1 : 0);
            case SMALLINT -> longs(Short.BYTES, value -> value);
            case INTEGER -> longs(Integer.BYTES, value -> value);
            case BIGINT -> longs(Long.BYTES, value -> value);
            case DATE ->
                longs(Integer.BYTES, date -> DateTimes.isFiniteDate(date) ? DateTimes.checkedDate(date) : date);
            case TIMESTAMP, TIMESTAMPTZ ->
                longs(
                        Long.BYTES,
                        micros ->
                                DateTimes.isFinite(micros) ? DateTimes.round(DateTimes.checked(micros), type) : micros);
            case TIME ->
                longs(Long.BYTES, micros -> {
                    if (micros < 0 || micros > DateTimes.MICROS_PER_DAY) {
                        throw DateTimes.outOfRange("time");
                    }
                    return DateTimes.round(micros, type);
                });
            case REAL ->
                (bytes, from, to, into) -> ((DoubleBuilder) into)
                        .appendDouble(Float.intBitsToFloat((int) signed(bytes, from, to, Float.BYTES)));
            case DOUBLE ->
                (bytes, from, to, into) -> ((DoubleBuilder) into)
                        .appendDouble(Double.longBitsToDouble(signed(bytes, from, to, Double.BYTES)));
            case DECIMAL ->
                (bytes, from, to, into) -> ((DecimalBuilder) into)
                        .appendDecimal(
                                Decimals.fit(BinaryDecimals.read(ByteBuffer.wrap(bytes, from, to - from)), type));
            case VARCHAR, TEXT, NAME, CHAR, REGCLASS, REGTYPE, REGNAMESPACE, REGROLE, REGPROC, NUMBERED_ELEMENT ->
                TextInput.of(type)::read;
            case OID -> longs(Integer.BYTES, value -> Integer.toUnsignedLong((int) value));
            case INTERVAL ->
                (bytes, from, to, into) -> {
                    long daysAndMonths = signed(bytes, from + Long.BYTES, to, Long.BYTES);
                    long micros = signed(bytes, from, from + Long.BYTES, Long.BYTES);
                    ((IntervalBuilder) into)
                            .appendInterval(
                                    (int) daysAndMonths,
                                    (int) (daysAndMonths >> Integer.SIZE),
                                    DateTimes.round(micros, type));
                };
            default ->
                (bytes, from, to, into) -> ((TextBuilder) into)
                        .appendString(ArrayBinary.read(type.kind().element(), ByteBuffer.wrap(bytes, from, to - from))
                                .encode(type.kind().element()));
        };
    }

    static Value parse(SqlType type, byte[] bytes) {
        VectorBuilder builder = VectorBuilder.of(type.layout(), 1);
        of(type).read(bytes, 0, bytes.length, builder);
        return builder.view().valueAt(0);
    }

    private static BinaryInput longs(int width, LongUnaryOperator check) {
        return (bytes, from, to, into) ->
                ((LongBuilder) into).appendLong(check.applyAsLong(signed(bytes, from, to, width)));
    }

    private static long signed(byte[] bytes, int from, int to, int width) {
        if (to - from != width) {
            throw SqlError.of(SqlState.INVALID_BINARY_REPRESENTATION, "incorrect binary data format");
        }
        long value = bytes[from];
        for (int at = from + 1; at < to; at++) {
            value = value << Byte.SIZE | Byte.toUnsignedInt(bytes[at]);
        }
        return value;
    }
}
