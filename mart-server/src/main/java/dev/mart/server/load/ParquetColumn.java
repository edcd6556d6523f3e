package dev.mart.server.load;

import com.google.common.primitives.UnsignedLong;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.SchemaNode;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/// The SQL type of a Parquet column, and how values as they are stored become a vector of that type. They are stored
/// as integers, doubles or bytes, which are not yet known to be UTF-8.
record ParquetColumn(SqlType type, UnaryOperator<Vector> decoder) {
    private static final long UNIX_EPOCH_MICROS = DateTimes.UNIX_EPOCH_DATE * DateTimes.MICROS_PER_DAY;
    private static final int THOUSAND = 1000;

    static ParquetColumn of(SchemaNode node) {
        if (!(node instanceof SchemaNode.PrimitiveNode column) || node.repetitionType() == RepetitionType.REPEATED) {
            throw SqlError.unsupported("the nested column \"" + node.name() + "\"")
                    .hint("Export its parts as columns, or as JSON text.");
        }
        return switch (column.logicalType()) {
            case null -> physical(column.type());
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
                physical(PhysicalType.BYTE_ARRAY);
            case LogicalType.NullType _ ->
                new ParquetColumn(SqlType.TEXT, batch -> FlatVector.repeat(Layout.TEXT, Value.NULL, batch.size()));
            case LogicalType.IntType(int bits, boolean signed)
            when signed || bits < Integer.SIZE -> physical(column.type());
            case LogicalType.IntType(int bits, boolean _)
            when bits == Integer.SIZE -> mapped(SqlType.BIGINT, value -> Integer.toUnsignedLong((int) value));
            case LogicalType.IntType _ -> new ParquetColumn(SqlType.decimal(20, 0), ParquetColumn::unsignedLongs);
            case LogicalType.DecimalType(int scale, int precision) -> decimal(column.type(), precision, scale);
            case LogicalType.DateType _ -> mapped(SqlType.DATE, ParquetColumn::date);
            case LogicalType.TimeType time -> mapped(SqlType.TIME, value -> time(value, time.unit()));
            case LogicalType.TimestampType timestamp ->
                mapped(
                        timestamp.isAdjustedToUTC() ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP,
                        value -> timestamp(value, timestamp.unit()));
            case LogicalType.UuidType _ ->
                binary(
                        SqlType.TEXT,
                        (bytes, into) -> ((TextBuilder) into)
                                .appendString(new UUID(bytes.getLong(), bytes.getLong()).toString()));
            case LogicalType.IntervalType _ -> binary(SqlType.INTERVAL, ParquetColumn::interval);
            case LogicalType other ->
                throw SqlError.unsupported("column \"" + column.name() + "\" of "
                        + other.getClass().getSimpleName());
        };
    }

    private static ParquetColumn physical(PhysicalType type) {
        return switch (type) {
            case BOOLEAN -> new ParquetColumn(SqlType.BOOLEAN, UnaryOperator.identity());
            case INT32 -> new ParquetColumn(SqlType.INTEGER, UnaryOperator.identity());
            case INT64 -> new ParquetColumn(SqlType.BIGINT, UnaryOperator.identity());
            case FLOAT -> new ParquetColumn(SqlType.REAL, UnaryOperator.identity());
            case DOUBLE -> new ParquetColumn(SqlType.DOUBLE, UnaryOperator.identity());
            case INT96 -> binary(SqlType.TIMESTAMPTZ, ParquetColumn::julianTimestamp);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new ParquetColumn(SqlType.TEXT, UnaryOperator.identity());
        };
    }

    private static ParquetColumn decimal(PhysicalType stored, int precision, int scale) {
        SqlType type = precision <= SqlType.MAX_DECIMAL_PRECISION ? SqlType.decimal(precision, scale) : SqlType.NUMERIC;
        return stored == PhysicalType.INT32 || stored == PhysicalType.INT64
                ? new ParquetColumn(type, digits -> scaled(digits, scale))
                : binary(type, (bytes, into) -> {
                    byte[] digits = new byte[bytes.remaining()];
                    bytes.get(digits);
                    ((DecimalBuilder) into).appendDecimal(new BigDecimal(new BigInteger(digits), scale));
                });
    }

    private static Vector scaled(Vector digits, int scale) {
        if (digits instanceof RangeVector(int[] codes, Coding.Distances range)) {
            return new RangeVector(codes, Coding.Distances.of(range.bounds(), Layout.DECIMAL, scale, range.hasNulls()));
        }
        LongVector integers = (LongVector) digits.flatten();
        return new DecimalVector(integers.values(), scale, integers.nulls());
    }

    /// For a type that is stored as integers.
    private static ParquetColumn mapped(SqlType type, LongUnaryOperator conversion) {
        return new ParquetColumn(type, batch -> {
            LongVector integers = (LongVector) batch.flatten();
            long[] values = integers.values();
            for (int row = 0; row < values.length; row++) {
                values[row] = integers.isNull(row) ? 0 : conversion.applyAsLong(values[row]);
            }
            return integers;
        });
    }

    /// For a type that is stored as bytes.
    private static ParquetColumn binary(SqlType type, BiConsumer<ByteBuffer, VectorBuilder> reader) {
        return new ParquetColumn(type, batch -> {
            TextVector stored = (TextVector) batch.flatten();
            ByteBuffer bytes = ByteBuffer.wrap(stored.bytes());
            VectorBuilder values = VectorBuilder.of(type.layout(), stored.size());
            for (int row = 0; row < stored.size(); row++) {
                if (stored.isNull(row)) {
                    values.appendNull();
                } else {
                    reader.accept(bytes.limit(stored.ends()[row]).position(stored.starts()[row]), values);
                }
            }
            return values.build();
        });
    }

    private static FlatVector unsignedLongs(Vector batch) {
        DecimalBuilder values = new DecimalBuilder(batch.size());
        LongVector stored = (LongVector) batch.flatten();
        for (int row = 0; row < stored.size(); row++) {
            if (stored.isNull(row)) {
                values.appendNull();
            } else {
                values.appendDecimal(new BigDecimal(
                        UnsignedLong.fromLongBits(stored.values()[row]).bigIntegerValue()));
            }
        }
        return values.build();
    }

    /// DuckDB writes the infinities as the greatest number and its negative, here as for timestamps.
    private static long date(long days) {
        if (Math.abs(days) >= Integer.MAX_VALUE) {
            return days > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        }
        return DateTimes.checkedDate(days + DateTimes.UNIX_EPOCH_DATE);
    }

    private static long timestamp(long value, LogicalType.TimeUnit unit) {
        if (value == Long.MAX_VALUE || value == -Long.MAX_VALUE) {
            return value > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        return DateTimes.checked(Math.addExact(micros(value, unit), UNIX_EPOCH_MICROS));
    }

    private static long time(long value, LogicalType.TimeUnit unit) {
        long micros = micros(value, unit);
        if (micros < 0 || micros > DateTimes.MICROS_PER_DAY) {
            throw DateTimes.outOfRange("time");
        }
        return micros;
    }

    private static long micros(long value, LogicalType.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> Math.multiplyExact(value, THOUSAND);
            case MICROS -> value;
            case NANOS -> Decimals.divideRounding(value, THOUSAND);
        };
    }

    /// Spark's old form: the nanoseconds of the day, then the Julian day.
    private static void julianTimestamp(ByteBuffer bytes, VectorBuilder into) {
        long micros = micros(bytes.order(ByteOrder.LITTLE_ENDIAN).getLong(), LogicalType.TimeUnit.NANOS);
        ((LongBuilder) into)
                .appendLong(DateTimes.checked(DateTimes.timestamp(DateTimes.FIRST_DATE + bytes.getInt(), micros)));
    }

    /// Months, days and milliseconds, each without a sign.
    private static void interval(ByteBuffer bytes, VectorBuilder into) {
        int months = bytes.order(ByteOrder.LITTLE_ENDIAN).getInt();
        int days = bytes.getInt();
        if (months < 0 || days < 0) {
            throw DateTimes.outOfRange("interval");
        }
        ((IntervalBuilder) into).appendInterval(months, days, Integer.toUnsignedLong(bytes.getInt()) * THOUSAND);
    }
}
