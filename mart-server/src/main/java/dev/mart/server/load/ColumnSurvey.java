package dev.mart.server.load;

import com.google.common.base.Ascii;
import dev.mart.common.type.TypeKind;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// What all the values of one column of a file look like.
final class ColumnSurvey {
    enum Kind {
        BOOLEAN,
        NUMBER,
        MOMENT,
        TIME,
        CODE,
        TEXT
    }

    /// After this many words, if they are most of the column, there is nothing more to learn.
    private static final int ENOUGH_TEXT = 1000;

    private final ReadOptions options;
    private final Map<Kind, long[]> counts = new EnumMap<>(Kind.class);
    private final Map<Kind, Sample> firsts = new EnumMap<>(Kind.class);
    private long values;

    private final Evidence<DecimalMark> marks = new Evidence<>(DecimalMark.class);
    private final Digits certain = new Digits();
    private final Digits withPoint = new Digits();
    private final Digits withComma = new Digits();
    private final Map<String, Sample> currencies = new TreeMap<>();
    private @Nullable Sample doubtfulNumber;
    private boolean doubtfulComma;

    private final Evidence<DateOrder> orders = new Evidence<>(DateOrder.class);
    private final Set<TypeKind> moments = EnumSet.noneOf(TypeKind.class);
    private @Nullable Sample shortYear;

    ColumnSurvey(ReadOptions options) {
        this.options = options;
    }

    /// Adds a cell that is not blank.
    void add(Row row, int cell) {
        long words = count(Kind.TEXT);
        Kind kind = words > ENOUGH_TEXT && 2 * words > values ? Kind.TEXT : classify(row, cell);
        if (kind != null) {
            values++;
            if (counts.computeIfAbsent(kind, _ -> new long[1])[0]++ == 0) {
                firsts.put(kind, Sample.of(row, cell));
            }
        }
    }

    /// Null for a missing value.
    private @Nullable Kind classify(Row row, int cell) {
        if (addPlainNumber(row, cell)) {
            return Kind.NUMBER;
        }
        TypeKind moment = PlainValues.momentKind(row.bytes(), row.start(cell), row.end(cell));
        if (moment != null) {
            moments.add(moment);
            return Kind.MOMENT;
        }
        String text = row.text(cell).strip();
        if (MissingValues.includes(text)) {
            return null;
        }
        if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
            return Kind.BOOLEAN;
        }
        Kind number = addNumber(text, row, cell);
        return number != null
                ? number
                : addMoment(text, row, cell) ? Kind.MOMENT : WrittenMoment.isTime(text) ? Kind.TIME : Kind.TEXT;
    }

    private boolean addPlainNumber(Row row, int cell) {
        byte[] utf8 = row.bytes();
        int from = row.start(cell);
        int to = row.end(cell);
        int scale = PlainValues.scaleOf(utf8, from, to);
        if (scale == 0 || (scale > 0 && (row.isExact(cell) || options.decimal() == DecimalMark.POINT))) {
            certain.addPlain(utf8, from, to, scale);
        } else if (scale == PlainValues.NOT_PLAIN || options.decimal() != null) {
            return false;
        } else if (PlainValues.mayBeGrouped(utf8, from, to, scale)) {
            marks.doubt(row, cell);
            withPoint.addPlain(utf8, from, to, scale);
            withComma.addPlain(utf8, from, to, 0);
        } else {
            marks.prove(DecimalMark.POINT, row, cell);
            certain.addPlain(utf8, from, to, scale);
        }
        return true;
    }

    private @Nullable Kind addNumber(String text, Row row, int cell) {
        if (WrittenNumber.isNotFinite(text)) {
            certain.addInfinity();
            return Kind.NUMBER;
        }
        DecimalMark known = row.isExact(cell) ? DecimalMark.POINT : options.decimal();
        WrittenNumber point = WrittenNumber.parse(text, known == null ? DecimalMark.POINT : known);
        WrittenNumber comma = known == null ? WrittenNumber.parse(text, DecimalMark.COMMA) : point;
        WrittenNumber number = point != null ? point : comma;
        if (number == null || number.look() == WrittenNumber.Look.CODE) {
            return number == null ? null : Kind.CODE;
        }
        if (point != null && comma != null && !WrittenNumber.agree(point, comma)) {
            marks.doubt(row, cell);
            doubtfulComma |= text.contains(",");
            withPoint.add(point.value());
            withComma.add(comma.value());
        } else {
            certain.add(number.value());
            if (point == null || comma == null) {
                marks.prove(point == null ? DecimalMark.COMMA : DecimalMark.POINT, row, cell);
            }
        }
        if (!number.currency().isEmpty()) {
            currencies.computeIfAbsent(number.currency(), _ -> Sample.of(row, cell));
        }
        if (number.look() == WrittenNumber.Look.DOUBTFUL && doubtfulNumber == null && !row.isExact(cell)) {
            doubtfulNumber = Sample.of(row, cell);
        }
        return Kind.NUMBER;
    }

    private boolean addMoment(String text, Row row, int cell) {
        DateOrder known = options.dateOrder();
        WrittenMoment dayFirst = WrittenMoment.parse(text, known == null ? DateOrder.DMY : known);
        WrittenMoment monthFirst = known == null ? WrittenMoment.parse(text, DateOrder.MDY) : dayFirst;
        WrittenMoment moment = dayFirst != null ? dayFirst : monthFirst;
        if (moment == null) {
            return false;
        }
        if (dayFirst == null || monthFirst == null) {
            orders.prove(dayFirst == null ? DateOrder.MDY : DateOrder.DMY, row, cell);
        } else if (!dayFirst.equals(monthFirst)) {
            orders.doubt(row, cell);
        }
        if (moment.shortYear() && shortYear == null) {
            shortYear = Sample.of(row, cell);
        }
        moments.add(moment.kind());
        return true;
    }

    long count(Kind kind) {
        long[] count = counts.get(kind);
        return count == null ? 0 : count[0];
    }

    /// The first value of each kind that there is.
    Map<Kind, Sample> firsts() {
        return firsts;
    }

    Evidence<DecimalMark> marks() {
        return marks;
    }

    /// Whether a value like 1,234 is among the doubts of [#marks].
    boolean hasDoubtfulComma() {
        return doubtfulComma;
    }

    Digits digits(DecimalMark mark) {
        Digits digits = new Digits();
        digits.add(certain);
        digits.add(mark == DecimalMark.POINT ? withPoint : withComma);
        return digits;
    }

    /// The first value with each currency sign.
    Map<String, Sample> currencies() {
        return currencies;
    }

    Optional<Sample> doubtfulNumber() {
        return Optional.ofNullable(doubtfulNumber);
    }

    Evidence<DateOrder> orders() {
        return orders;
    }

    Set<TypeKind> moments() {
        return moments;
    }

    Optional<Sample> shortYear() {
        return Optional.ofNullable(shortYear);
    }
}
