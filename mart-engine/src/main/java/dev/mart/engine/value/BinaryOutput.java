package dev.mart.engine.value;

import com.google.common.base.Strings;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;

/// Writes values of one type in PostgreSQL's binary form. Any thread may use it.
public interface BinaryOutput {
    /// Writes the value at `row`, which must not be NULL.
    void write(FlatVector values, int row, ByteOutput out);

    static BinaryOutput of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> (values, row, out) -> out.writeByte((int) ((LongVector) values).values()[row]);
            case SMALLINT -> (values, row, out) -> out.writeShort((int) ((LongVector) values).values()[row]);
            case INTEGER, DATE, OID -> (values, row, out) -> out.writeInt((int) ((LongVector) values).values()[row]);
            case BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ ->
                (values, row, out) -> out.writeLong(((LongVector) values).values()[row]);
            case DECIMAL -> (values, row, out) -> BinaryDecimals.write(BigDecimalVector.decimalAt(values, row), out);
            case REAL ->
                (values, row, out) -> out.writeInt(Float.floatToIntBits((float) ((DoubleVector) values).values()[row]));
            case DOUBLE ->
                (values, row, out) -> out.writeLong(Double.doubleToLongBits(((DoubleVector) values).values()[row]));
            case VARCHAR, TEXT, NAME -> (values, row, out) -> out.write((TextVector) values, row);
            case INTERVAL ->
                (values, row, out) -> {
                    IntervalVector spans = (IntervalVector) values;
                    out.writeLong(spans.micros()[row]);
                    out.writeInt(spans.days()[row]);
                    out.writeInt(spans.months()[row]);
                };
            case CHAR -> (values, row, out) -> out.write(Strings.padEnd(((TextVector) values).stringAt(row), 1, '\0'));
            case REGCLASS, REGTYPE, REGNAMESPACE, REGROLE, REGPROC ->
                (values, row, out) -> out.writeInt((int)
                        Reference.decode(((TextVector) values).stringAt(row)).oid());
            case NUMBERED_ELEMENT -> throw SqlError.unsupported("a record in the binary format");
            default ->
                (values, row, out) -> ArrayBinary.write(
                        type.kind().element(),
                        ArrayValue.decode(type.kind().element(), ((TextVector) values).stringAt(row)),
                        out);
        };
    }
}
