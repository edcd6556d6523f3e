package dev.mart.server.load;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Spells one column's cells as SQL does, and refuses a value that its column would not hold as it is. Only a value
/// whose meaning depends on the rest of the file makes it ask for the file's [Survey].
final class CellConverter {
    /// A value that cannot be loaded. Other failures are of the whole file.
    static final class BadValue extends Exception {
        private final String header;
        private final SqlError error;

        BadValue(Field field, SqlError error) {
            super(error.getMessage(), null, false, false);
            header = field.header();
            this.error = error;
        }

        String header() {
            return header;
        }

        SqlError error() {
            return error;
        }
    }

    private static final int VALUES_PER_SCRATCH = 4096;

    /// How far below a column's last digit a value's last one must lie to be taken for noise.
    private static final int MIN_NOISE_DEPTH = 6;

    private static final Pattern DAY_NUMBER = Pattern.compile("[2-6]\\d{4}(?:\\.\\d+)?");
    private static final Pattern COMPACT_DATE = Pattern.compile("(?:1[89]|2[01])\\d{6}");
    private static final Pattern WITH_ZONE_NAME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+ [A-Za-z][\\w/+-]+");

    private final DataFile file;
    private final Field field;
    private final TargetColumn column;
    private final TypeKind kind;
    private final boolean isText;
    private final int maxScale;
    private final LoadListener listener;
    private final TextInput check;
    private VectorBuilder scratch;
    private @Nullable DecimalMark mark;
    private @Nullable DateOrder order;
    private String currency = "";
    private boolean sawMissing;

    CellConverter(DataFile file, Field field, TargetColumn column, LoadListener listener) {
        this.file = file;
        this.field = field;
        this.column = column;
        this.listener = listener;
        SqlType type = column.type();
        kind = type.kind();
        isText = type.layout() == Layout.TEXT;
        maxScale = kind.isInteger() ? 0 : type.precision() == SqlType.UNBOUNDED ? Integer.MAX_VALUE : type.scale();
        check = TextInput.of(type);
        scratch = VectorBuilder.of(type.layout(), 0);
        mark = file.options().decimal();
        order = file.options().dateOrder();
    }

    Field field() {
        return field;
    }

    TargetColumn column() {
        return column;
    }

    boolean mayNeedEscapes() {
        return isText || kind == TypeKind.TIME || kind == TypeKind.INTERVAL;
    }

    /// Appends the cell's value, or returns false if it is NULL.
    boolean write(Row row, ByteOutput out) throws BadValue {
        int cell = field.index();
        int from = out.size();
        if (isText ? row.isNull(cell) : row.isBlank(cell)) {
            return checkNull();
        }
        if (isText || isPlain(row, cell)) {
            out.write(row.bytes(), row.start(cell), row.end(cell));
        } else {
            String text = row.text(cell).strip();
            if (MissingValues.includes(text) && !(kind.layout() == Layout.DOUBLE && WrittenNumber.isNotFinite(text))) {
                noticeMissing(row, cell);
                return checkNull();
            }
            out.write(respell(text, row.isExact(cell)));
        }
        if (scratch.size() == VALUES_PER_SCRATCH
                || (scratch instanceof TextBuilder text && text.usedBytes() > Row.MAX_BYTES >> 4)) {
            scratch = VectorBuilder.of(kind.layout(), VALUES_PER_SCRATCH);
        }
        try {
            check.read(out.bytes(), from, out.size(), scratch);
            return true;
        } catch (SqlError e) {
            throw new BadValue(field, e);
        }
    }

    private boolean checkNull() throws BadValue {
        if (column.notNull()) {
            throw new BadValue(
                    field,
                    SqlError.of(SqlState.NOT_NULL_VIOLATION, "the value is missing, but the column is NOT NULL"));
        }
        return false;
    }

    private void noticeMissing(Row row, int cell) {
        if (!sawMissing) {
            notice("has " + Sample.of(row, cell) + "; such values are read as NULL");
        }
        sawMissing = true;
    }

    private boolean isPlain(Row row, int cell) {
        byte[] utf8 = row.bytes();
        int from = row.start(cell);
        int to = row.end(cell);
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> {
                int scale = PlainValues.scaleOf(utf8, from, to);
                yield scale != PlainValues.NOT_PLAIN
                        && scale <= maxScale
                        && (scale == 0
                                || row.isExact(cell)
                                || (PlainValues.mayBeGrouped(utf8, from, to, scale) ? mark() : mark)
                                        != DecimalMark.COMMA);
            }
            case DATE -> PlainValues.momentKind(utf8, from, to) == TypeKind.DATE;
            case TIMESTAMP, TIMESTAMPTZ -> PlainValues.momentKind(utf8, from, to) != null;
            case BOOLEAN -> row.isExact(cell);
            default -> false;
        };
    }

    private String respell(String text, boolean exact) throws BadValue {
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE ->
                WrittenNumber.isNotFinite(text) ? text : number(text, exact);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> moment(text);
            default -> text;
        };
    }

    private String number(String text, boolean exact) throws BadValue {
        DecimalMark known = exact ? DecimalMark.POINT : mark;
        WrittenNumber number = WrittenNumber.parse(text, known == null ? DecimalMark.POINT : known);
        if (known == null && !WrittenNumber.agree(number, WrittenNumber.parse(text, DecimalMark.COMMA))) {
            number = WrittenNumber.parse(text, mark());
        }
        if (number == null) {
            throw bad(SqlState.INVALID_TEXT_REPRESENTATION, text, "is not a number");
        }
        currency = currency.isEmpty() ? number.currency() : currency;
        if (!number.currency().isEmpty() && !number.currency().equals(currency)) {
            throw bad(
                    SqlState.INVALID_TEXT_REPRESENTATION,
                    text,
                    "is in another currency than the " + currency + " before it");
        }
        BigDecimal value = number.value();
        if (value.scale() > maxScale) {
            value = withoutFloatNoise(value);
            if (value.signum() != 0 && value.stripTrailingZeros().scale() > maxScale) {
                throw bad(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, text, "would be rounded to fit type " + column.type());
            }
            value = value.setScale(maxScale, RoundingMode.UNNECESSARY);
        }
        return value.toPlainString();
    }

    /// Programs that compute in binary floats print 0.1 + 0.2 as 0.30000000000000004.
    private BigDecimal withoutFloatNoise(BigDecimal value) {
        boolean noisy = value.precision() <= Digits.DOUBLE_DIGITS && value.scale() - maxScale >= MIN_NOISE_DEPTH;
        return noisy ? value.round(SheetNumbers.SHOWN) : value;
    }

    private String moment(String text) throws BadValue {
        WrittenMoment moment = WrittenMoment.parse(text, order == null ? DateOrder.DMY : order);
        if (order == null
                && (!Objects.equals(moment, WrittenMoment.parse(text, DateOrder.MDY))
                        || (moment != null && moment.shortYear()))) {
            order = file.survey(listener).dateOrder(field);
            notice("is read with the " + (order == DateOrder.DMY ? "day" : "month") + " first");
            moment = WrittenMoment.parse(text, order);
        }
        if (moment == null) {
            if (COMPACT_DATE.matcher(text).matches()
                    || text.matches("-?infinity")
                    || (kind == TypeKind.TIMESTAMPTZ
                            && WITH_ZONE_NAME.matcher(text).matches())) {
                return text;
            }
            throw bad(
                    SqlState.INVALID_DATETIME_FORMAT,
                    text,
                    DAY_NUMBER.matcher(text).matches()
                            ? "is a spreadsheet's day number; format its cells as dates"
                            : "is not a valid date");
        }
        if (kind == TypeKind.DATE && moment.time() != null && !moment.time().equals(LocalTime.MIDNIGHT)) {
            throw bad(SqlState.INVALID_DATETIME_FORMAT, text, "has a time, which type date would lose");
        }
        if (kind == TypeKind.TIMESTAMP
                && moment.offset() != null
                && !moment.offset().equals(ZoneOffset.UTC)) {
            throw bad(SqlState.INVALID_DATETIME_FORMAT, text, "has an offset, which type timestamp would lose");
        }
        return moment.toString();
    }

    private DecimalMark mark() {
        if (mark == null) {
            mark = file.survey(listener).decimalMark(field);
            if (mark == DecimalMark.COMMA) {
                notice("is read with a decimal comma");
            }
        }
        return mark;
    }

    private void notice(String what) {
        listener.notice(file.name() + ": column \"" + field.header() + "\" " + what);
    }

    private BadValue bad(SqlState state, String text, String problem) {
        return new BadValue(field, SqlError.of(state, "\"%s\" %s", Ascii.truncate(text, 60, "..."), problem));
    }
}
