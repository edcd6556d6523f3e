package dev.mart.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// Reads values of one type from PostgreSQL's text form. Any thread may use it.
public interface TextInput {
    /// Appends the value in `utf8[from]` up to `utf8[to]` to a builder of the type's layout. The type's length,
    /// precision and scale apply as in an assignment.
    void read(byte[] utf8, int from, int to, VectorBuilder into);

    /// A TIMESTAMPTZ that names no zone is read in `zone`.
    static TextInput of(SqlType type, ZoneId zone) {
        TypeKind kind = type.kind();
        return switch (kind) {
            case BOOLEAN ->
                (utf8, from, to, into) ->
                        ((LongBuilder) into).appendLong(NumberInput.readBoolean(utf8, from, to) ? 1 : 0);
            case SMALLINT, INTEGER, BIGINT ->
                (utf8, from, to, into) ->
                        ((LongBuilder) into).appendLong(NumberInput.readInteger(utf8, from, to, kind));
            case DECIMAL ->
                (utf8, from, to, into) -> NumberInput.readDecimal(utf8, from, to, type, (DecimalBuilder) into);
            case REAL, DOUBLE ->
                (utf8, from, to, into) ->
                        ((DoubleBuilder) into).appendDouble(NumberInput.readFloat(utf8, from, to, kind));
            case VARCHAR, TEXT ->
                (utf8, from, to, into) -> {
                    Utf8.validate(utf8, from, to);
                    ((TextBuilder) into).appendBytes(utf8, from, Utf8.fit(utf8, from, to, type));
                };
            case OID -> (utf8, from, to, into) -> ((LongBuilder) into).appendLong(CatalogInput.readOid(utf8, from, to));
            case NAME, CHAR ->
                (utf8, from, to, into) ->
                        ((TextBuilder) into).appendBytes(utf8, from, CatalogInput.cut(utf8, from, to, kind));
            case REGCLASS, REGTYPE, REGNAMESPACE, REGROLE, REGPROC, NUMBERED_ELEMENT ->
                throw SqlError.unsupported("input of type " + kind.sqlName());
            case DATE ->
                (utf8, from, to, into) -> ((LongBuilder) into).appendLong(DateTimeInput.readDate(utf8, from, to));
            case TIME ->
                (utf8, from, to, into) ->
                        ((LongBuilder) into).appendLong(DateTimes.round(DateTimeInput.readTime(utf8, from, to), type));
            case TIMESTAMP ->
                (utf8, from, to, into) -> ((LongBuilder) into)
                        .appendLong(DateTimes.round(DateTimeInput.readTimestamp(utf8, from, to), type));
            case TIMESTAMPTZ ->
                (utf8, from, to, into) -> ((LongBuilder) into)
                        .appendLong(DateTimes.round(DateTimeInput.readInstant(utf8, from, to, zone), type));
            case INTERVAL ->
                (utf8, from, to, into) -> {
                    Value.Interval span = IntervalParser.parse(InputText.decode(utf8, from, to), DateField.SECOND);
                    ((IntervalBuilder) into)
                            .appendInterval(span.months(), span.days(), DateTimes.round(span.micros(), type));
                };
            default ->
                (utf8, from, to, into) -> ((TextBuilder) into)
                        .appendString(ArrayText.read(kind, InputText.decode(utf8, from, to), zone)
                                .encode(kind.element()));
        };
    }

    static TextInput of(SqlType type) {
        return of(type, ZoneOffset.UTC);
    }

    static Value parse(SqlType type, String text, ZoneId zone) {
        byte[] utf8 = text.getBytes(UTF_8);
        VectorBuilder builder = VectorBuilder.of(type.layout(), 1);
        of(type, zone).read(utf8, 0, utf8.length, builder);
        return builder.view().valueAt(0);
    }

    static Value parse(SqlType type, String text) {
        return parse(type, text, ZoneOffset.UTC);
    }
}
