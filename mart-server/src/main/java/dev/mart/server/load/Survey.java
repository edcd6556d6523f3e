package dev.mart.server.load;

import com.google.common.base.Joiner;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// What a whole file shows of its columns. Nothing is inferred from a sample, so no later value can contradict it.
final class Survey {
    private static final int ROWS_PER_REPORT = 4096;

    private final DataFile file;
    private final List<ColumnSurvey> byCell = new ArrayList<>();
    private final List<Field> fields;
    private final boolean suggestsDecimalComma;
    private long rows;

    Survey(DataFile file, LoadListener listener) {
        this.file = file;
        try (DataFile.Pass pass = file.open()) {
            for (Row row = pass.next(); row != null; row = pass.next()) {
                for (int cell = 0; row.fault() == null && cell < row.count(); cell++) {
                    if (!row.isBlank(cell)) {
                        column(cell).add(row, cell);
                    }
                }
                if (++rows % ROWS_PER_REPORT == 0) {
                    listener.progress(
                            file,
                            LoadListener.Phase.SCANNING,
                            rows,
                            pass.reader().fraction());
                }
            }
            fields = List.copyOf(pass.reader().fields());
            suggestsDecimalComma = pass.reader().suggestsDecimalComma();
        }
    }

    List<Field> fields() {
        return fields;
    }

    long rows() {
        return rows;
    }

    ColumnSurvey column(int cell) {
        while (byCell.size() <= cell) {
            byCell.add(new ColumnSurvey(file.options()));
        }
        return byCell.get(cell);
    }

    /// Where nothing shows the mark, 1.234 has a decimal point unless the file has semicolons; 1,234 is refused.
    DecimalMark decimalMark(Field field) {
        ColumnSurvey column = column(field.index());
        String hint = "Give --decimal point or --decimal comma.";
        Optional<Sample> doubt = column.marks().firstDoubt();
        Optional<DecimalMark> mark = Optional.ofNullable(file.options().decimal())
                .or(() -> proven(field, ColumnSurvey::marks, ColumnSurvey.Kind.NUMBER, "decimal marks", hint));
        if (mark.isEmpty() && doubt.isPresent() && (suggestsDecimalComma || column.hasDoubtfulComma())) {
            throw refusal(
                    field,
                    "has " + doubt.get() + ", and nothing shows whether its mark parts thousands or decimals",
                    hint);
        }
        return mark.orElse(DecimalMark.POINT);
    }

    DateOrder dateOrder(Field field) {
        ColumnSurvey column = column(field.index());
        String hint = "Give --date-order dmy or --date-order mdy.";
        if (file.options().dateOrder() != null) {
            return file.options().dateOrder();
        }
        if (column.shortYear().isPresent()) {
            throw refusal(
                    field,
                    "has " + column.shortYear().get() + ", whose year has two digits",
                    hint + " Such years are then from 1970 to 2069.");
        }
        Optional<DateOrder> order =
                proven(field, ColumnSurvey::orders, ColumnSurvey.Kind.MOMENT, "orders of day and month", hint);
        Optional<Sample> doubt = column.orders().firstDoubt();
        if (order.isEmpty() && doubt.isPresent()) {
            throw refusal(
                    field, "has " + doubt.get() + ", and nothing shows whether the day or the month comes first", hint);
        }
        return order.orElse(DateOrder.DMY);
    }

    /// The form that the column shows; else the one that all other columns of its kind agree on.
    private <C extends Enum<C>> Optional<C> proven(
            Field field,
            Function<ColumnSurvey, Evidence<C>> evidence,
            ColumnSurvey.Kind kind,
            String forms,
            String hint) {
        Map<C, Sample> own = evidence.apply(column(field.index())).proofs();
        if (own.size() > 1) {
            throw refusal(
                    field, "mixes two " + forms + ": " + Joiner.on(" and ").join(own.values()), hint);
        }
        Set<C> shown = !own.isEmpty()
                ? own.keySet()
                : byCell.stream()
                        .filter(other -> other.firsts().keySet().equals(Set.of(kind)))
                        .flatMap(other -> evidence.apply(other).proofs().keySet().stream())
                        .collect(Collectors.toSet());
        return shown.size() == 1 ? shown.stream().findAny() : Optional.empty();
    }

    private SqlError refusal(Field field, String problem, String hint) {
        return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s: column \"%s\" %s", file.name(), field.header(), problem)
                .hint(hint);
    }
}
