package dev.mart.server.load;

import com.google.common.primitives.UnsignedLong;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.SchemaNode;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// The SQL type of a Parquet column, and how a batch of it becomes a vector of that type.
record ParquetColumn(SqlType type, Function<ColumnReader, FlatVector> decoder) {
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
                new ParquetColumn(
                        SqlType.TEXT, batch -> FlatVector.repeat(Layout.TEXT, Value.NULL, batch.getRecordCount()));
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
            case BOOLEAN -> new ParquetColumn(SqlType.BOOLEAN, ParquetColumn::booleans);
            case INT32 -> new ParquetColumn(SqlType.INTEGER, ParquetColumn::integers);
            case INT64 -> new ParquetColumn(SqlType.BIGINT, ParquetColumn::integers);
            case FLOAT -> new ParquetColumn(SqlType.REAL, ParquetColumn::floats);
            case DOUBLE ->
                new ParquetColumn(
                        SqlType.DOUBLE,
                        batch -> new DoubleVector(
                                Arrays.copyOf(batch.getDoubles(), batch.getRecordCount()), nulls(batch)));
            case INT96 -> binary(SqlType.TIMESTAMPTZ, ParquetColumn::julianTimestamp);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new ParquetColumn(SqlType.TEXT, ParquetColumn::texts);
        };
    }

    private static ParquetColumn decimal(PhysicalType stored, int precision, int scale) {
        SqlType type = precision <= SqlType.MAX_DECIMAL_PRECISION ? SqlType.decimal(precision, scale) : SqlType.NUMERIC;
        return stored == PhysicalType.INT32 || stored == PhysicalType.INT64
                ? new ParquetColumn(
                        type, batch -> new DecimalVector(integers(batch).values(), scale, nulls(batch)))
                : binary(type, (bytes, into) -> {
                    byte[] digits = new byte[bytes.remaining()];
                    bytes.get(digits);
                    ((DecimalBuilder) into).appendDecimal(new BigDecimal(new BigInteger(digits), scale));
                });
    }

    /// For a type that is stored as integers.
    private static ParquetColumn mapped(SqlType type, LongUnaryOperator conversion) {
        return new ParquetColumn(type, batch -> {
            LongVector integers = integers(batch);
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
            TextVector stored = texts(batch);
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

    private static LongVector integers(ColumnReader batch) {
        if (batch.getColumnSchema().type() == PhysicalType.INT64) {
            return new LongVector(Arrays.copyOf(batch.getLongs(), batch.getRecordCount()), nulls(batch));
        }
        int[] stored = batch.getInts();
        long[] values = new long[batch.getRecordCount()];
        for (int row = 0; row < values.length; row++) {
            values[row] = stored[row];
        }
        return new LongVector(values, nulls(batch));
    }

    private static FlatVector unsignedLongs(ColumnReader batch) {
        DecimalBuilder values = new DecimalBuilder(batch.getRecordCount());
        LongVector stored = integers(batch);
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

    private static LongVector booleans(ColumnReader batch) {
        boolean[] stored = batch.getBooleans();
        long[] values = new long[batch.getRecordCount()];
        Arrays.setAll(values, row -> Nulls.bit(stored[row]));
        return new LongVector(values, nulls(batch));
    }

    private static DoubleVector floats(ColumnReader batch) {
        float[] stored = batch.getFloats();
        double[] values = new double[batch.getRecordCount()];
        Arrays.setAll(values, row -> stored[row]);
        return new DoubleVector(values, nulls(batch));
    }

    /// The bytes are not yet known to be UTF-8.
    private static TextVector texts(ColumnReader batch) {
        int rows = batch.getRecordCount();
        int[] offsets = batch.getBinaryOffsets();
        return new TextVector(
                Arrays.copyOf(batch.getBinaryValues(), offsets[rows]),
                Arrays.copyOf(offsets, rows),
                Arrays.copyOfRange(offsets, 1, rows + 1),
                nulls(batch));
    }

    private static boolean @Nullable [] nulls(ColumnReader batch) {
        Validity validity = batch.getLeafValidity();
        if (!validity.hasNulls()) {
            return null;
        }
        boolean[] nulls = new boolean[batch.getRecordCount()];
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = validity.isNull(row);
        }
        return nulls;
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
