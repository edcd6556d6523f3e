package dev.mart.engine.value;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/// Writes values of one type in PostgreSQL's text form. Any thread may use it.
public interface TextOutput {
    /// Writes the value at `row`, which must not be NULL.
    void write(FlatVector values, int row, ByteOutput out);

    /// A TIMESTAMPTZ is shown in `zone`.
    static TextOutput of(SqlType type, ZoneId zone) {
        return switch (type.kind()) {
            case BOOLEAN -> (values, row, out) -> out.writeByte(longAt(values, row) != 0 ? 't' : 'f');
            case SMALLINT, INTEGER, BIGINT, OID ->
                (values, row, out) -> NumberOutput.writeInteger(longAt(values, row), out);
            case DECIMAL -> NumberOutput::writeDecimal;
            case REAL, DOUBLE ->
                (values, row, out) -> NumberOutput.writeFloat(((DoubleVector) values).values()[row], type.kind(), out);
            case VARCHAR, TEXT, NAME, CHAR -> (values, row, out) -> out.write((TextVector) values, row);
            case DATE -> (values, row, out) -> DateTimeOutput.writeDate(longAt(values, row), out);
            case TIME -> (values, row, out) -> DateTimeOutput.writeTime(longAt(values, row), out);
            case TIMESTAMP -> (values, row, out) -> DateTimeOutput.writeTimestamp(longAt(values, row), null, out);
            case TIMESTAMPTZ -> (values, row, out) -> DateTimeOutput.writeTimestamp(longAt(values, row), zone, out);
            case INTERVAL ->
                (values, row, out) -> {
                    IntervalVector spans = (IntervalVector) values;
                    DateTimeOutput.writeInterval(spans.months()[row], spans.days()[row], spans.micros()[row], out);
                };
            case REGCLASS, REGTYPE, REGNAMESPACE, REGROLE, REGPROC ->
                (values, row, out) -> out.write(
                        Reference.decode(((TextVector) values).stringAt(row)).name());
            case NUMBERED_ELEMENT ->
                (values, row, out) -> out.write("("
                        + String.join(
                                ",",
                                ArrayValue.decode(TypeKind.INTEGER, ((TextVector) values).stringAt(row))
                                        .texts(TypeKind.INTEGER, zone))
                        + ")");
            default ->
                (values, row, out) -> out.write(ArrayText.write(
                        type.kind(),
                        ArrayValue.decode(type.kind().element(), ((TextVector) values).stringAt(row)),
                        zone));
        };
    }

    static TextOutput of(SqlType type) {
        return of(type, ZoneOffset.UTC);
    }

    /// The text of one value, in UTC; for NULL, the `null` that PostgreSQL's messages show.
    static String format(SqlType type, Value value) {
        if (value instanceof Value.Null) {
            return "null";
        }
        ByteOutput out = new ByteOutput();
        of(type).write(FlatVector.of(type.layout(), List.of(value)), 0, out);
        return out.toString();
    }

    private static long longAt(FlatVector values, int row) {
        return ((LongVector) values).values()[row];
    }
}
