package dev.mart.server.load;

import dev.hardwood.InputFile;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.row.PqInterval;
import dev.hardwood.row.StructAccessor;
import dev.hardwood.schema.SchemaNode;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Reads a Parquet file whose columns are not nested.
final class ParquetReader implements RowReader {
    private interface Copier {
        void copy(StructAccessor source, int column);
    }

    private record Reading(SqlType type, Copier copier) {}

    /// The library would tell the user which instructions and codecs it chose. A logger keeps its level while it is
    /// held.
    private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

    static {
        LIBRARY_LOG.setLevel(Level.WARNING);
    }

    private final ParquetFileReader file;
    private final List<Field> fields = new ArrayList<>();
    private final Copier[] copiers;
    private final Row row = new Row();
    private final StringBuilder text = new StringBuilder();

    /// Opened for the first row, as it starts to decode ahead.
    private dev.hardwood.reader.@Nullable RowReader rows;

    private long read;

    ParquetReader(Path path) throws IOException {
        file = ParquetFileReader.open(InputFile.of(path));
        try {
            List<SchemaNode> columns = file.getFileSchema().getRootNode().children();
            copiers = new Copier[columns.size()];
            for (SchemaNode column : columns) {
                if (!(column instanceof SchemaNode.PrimitiveNode plain)
                        || column.repetitionType() == RepetitionType.REPEATED) {
                    throw SqlError.unsupported("the nested column \"" + column.name() + "\"")
                            .hint("Export its parts as columns, or as JSON text.");
                }
                Reading reading = readingOf(plain);
                copiers[fields.size()] = reading.copier();
                fields.add(new Field(fields.size(), column.name(), reading.type()));
            }
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private Reading readingOf(SchemaNode.PrimitiveNode column) {
        return switch (column.logicalType()) {
            case null -> physical(column.type());
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _, LogicalType.NullType _ ->
                physical(PhysicalType.BYTE_ARRAY);
            case LogicalType.IntType(int bits, boolean signed)
            when signed || bits < Integer.SIZE -> physical(column.type());
            case LogicalType.IntType(int bits, boolean _) ->
                bits == Integer.SIZE
                        ? spelled(
                                SqlType.BIGINT, (source, at) -> text.append(Integer.toUnsignedLong(source.getInt(at))))
                        : spelled(
                                SqlType.decimal(20, 0),
                                (source, at) -> text.append(Long.toUnsignedString(source.getLong(at))));
            case LogicalType.DecimalType(int scale, int precision) ->
                spelled(
                        precision <= SqlType.MAX_DECIMAL_PRECISION
                                ? SqlType.decimal(precision, scale)
                                : SqlType.NUMERIC,
                        (source, at) -> text.append(source.getDecimal(at).toPlainString()));
            case LogicalType.DateType _ -> spelled(SqlType.DATE, (source, at) -> text.append(source.getDate(at)));
            case LogicalType.TimeType _ -> spelled(SqlType.TIME, (source, at) -> text.append(source.getTime(at)));
            case LogicalType.TimestampType timestamp ->
                timestamp.isAdjustedToUTC()
                        ? physical(PhysicalType.INT96)
                        : spelled(SqlType.TIMESTAMP, (source, at) -> appendTimestamp(source.getLocalTimestamp(at)));
            case LogicalType.UuidType _ -> spelled(SqlType.TEXT, (source, at) -> text.append(source.getUuid(at)));
            case LogicalType.IntervalType _ ->
                spelled(SqlType.INTERVAL, (source, at) -> appendInterval(source.getInterval(at)));
            case LogicalType other ->
                throw SqlError.unsupported("column \"" + column.name() + "\" of "
                        + other.getClass().getSimpleName());
        };
    }

    private Reading physical(PhysicalType type) {
        return switch (type) {
            case BOOLEAN -> spelled(SqlType.BOOLEAN, (source, at) -> text.append(source.getBoolean(at) ? 't' : 'f'));
            case INT32 -> spelled(SqlType.INTEGER, (source, at) -> text.append(source.getInt(at)));
            case INT64 -> spelled(SqlType.BIGINT, (source, at) -> text.append(source.getLong(at)));
            case FLOAT -> spelled(SqlType.REAL, (source, at) -> text.append(source.getFloat(at)));
            case DOUBLE -> spelled(SqlType.DOUBLE, (source, at) -> text.append(source.getDouble(at)));
            case INT96 ->
                spelled(SqlType.TIMESTAMPTZ, (source, at) -> {
                    appendTimestamp(LocalDateTime.ofInstant(source.getTimestamp(at), ZoneOffset.UTC));
                    text.append('Z');
                });
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                new Reading(SqlType.TEXT, (source, at) -> row.setText(at, source.getBinary(at)));
        };
    }

    /// `speller` writes a value to `text`.
    private Reading spelled(SqlType type, Copier speller) {
        return new Reading(type, (source, at) -> {
            text.setLength(0);
            speller.copy(source, at);
            row.setExact(at, text);
        });
    }

    private void appendTimestamp(LocalDateTime value) {
        text.append(value).append(value.getSecond() == 0 && value.getNano() == 0 ? ":00" : "");
    }

    private void appendInterval(PqInterval value) {
        text.append(value.months())
                .append(" months ")
                .append(value.days())
                .append(" days ")
                .append(value.milliseconds())
                .append(" milliseconds");
    }

    @Override
    public @Nullable Row next() {
        if (rows == null) {
            rows = file.rowReader();
        }
        if (!rows.hasNext()) {
            return null;
        }
        rows.next();
        row.clear(++read);
        for (int column = 0; column < copiers.length; column++) {
            if (!rows.isNull(column)) {
                copiers[column].copy(rows, column);
            }
        }
        return row;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double fraction() {
        return (double) read / Math.max(file.getFileMetaData().numRows(), 1);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (rows != null) {
                rows.close();
            }
        }
    }
}
