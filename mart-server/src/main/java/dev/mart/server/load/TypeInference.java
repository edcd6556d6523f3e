package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/// Chooses the type of a new column from all its values in all files. A column with values of several kinds is text,
/// which misreads none of them.
final class TypeInference {
    /// The column in one file.
    record Source(DataFile file, Field field) {}

    private static final Pattern DATE_NAME = Pattern.compile("(?:^|_)(?:date|datum|day|at|on|timestamp)$|^date_");

    private final String name;
    private final List<Source> sources;
    private final LoadListener listener;

    private TypeInference(String name, List<Source> sources, LoadListener listener) {
        this.name = name;
        this.sources = sources;
        this.listener = listener;
    }

    static SqlType infer(String name, List<Source> sources, LoadListener listener) {
        SqlType declared = sources.getFirst().field().declared();
        return declared != null
                        && sources.stream()
                                .allMatch(
                                        source -> declared.equals(source.field().declared()))
                ? declared
                : new TypeInference(name, sources, listener).fromValues();
    }

    private SqlType fromValues() {
        List<ColumnSurvey.Kind> kinds = Arrays.stream(ColumnSurvey.Kind.values())
                .filter(kind -> count(kind) > 0)
                .sorted(Comparator.comparingLong(this::count).reversed())
                .toList();
        if (sources.stream().allMatch(source -> source.file().survey(listener).rows() == 0)) {
            throw SqlError.of(
                            SqlState.BAD_COPY_FILE_FORMAT,
                            "%s has no rows to infer the type of column %s from",
                            sources.getFirst().file().name(),
                            name)
                    .hint("Create the table first, or give each column's --type.");
        }
        if (kinds.isEmpty()) {
            listener.notice("column " + name + " is text, because it has no values");
            return SqlType.TEXT;
        }
        if (kinds.size() > 1 && kinds.getFirst() != ColumnSurvey.Kind.TEXT) {
            return kinds.contains(ColumnSurvey.Kind.CODE)
                    ? SqlType.TEXT
                    : textBecause(column -> Optional.ofNullable(column.firsts().get(kinds.get(1))));
        }
        return switch (kinds.getFirst()) {
            case TEXT, CODE -> SqlType.TEXT;
            case BOOLEAN -> SqlType.BOOLEAN;
            case TIME -> SqlType.TIME;
            case MOMENT -> momentType();
            case NUMBER -> numberType();
        };
    }

    private SqlType momentType() {
        return SqlType.of(sources.stream()
                .flatMap(source -> columnOf(source).moments().stream())
                .max(Comparator.naturalOrder())
                .orElseThrow());
    }

    private SqlType numberType() {
        List<String> currencies = sources.stream()
                .flatMap(source -> columnOf(source).currencies().keySet().stream())
                .distinct()
                .toList();
        if (currencies.size() > 1) {
            return textBecause(column -> Optional.ofNullable(column.currencies().get(currencies.getLast())));
        }
        Digits digits = new Digits();
        for (Source source : sources) {
            digits.add(columnOf(source).digits(source.file().survey(listener).decimalMark(source.field())));
        }
        if (digits.mayBeDayNumbers() && DATE_NAME.matcher(name).find()) {
            listener.notice("column " + name
                    + " holds numbers; if they are a spreadsheet's dates, format its cells as dates and load it again");
        }
        if (digits.hasInfinity()) {
            listener.notice("column " + name + " is not exact, because it has an infinite value");
        }
        boolean doubtful = sources.stream()
                .anyMatch(source -> columnOf(source).doubtfulNumber().isPresent());
        return doubtful && !digits.areAmounts() ? textBecause(ColumnSurvey::doubtfulNumber) : digits.type();
    }

    private SqlType textBecause(Function<ColumnSurvey, Optional<Sample>> odd) {
        sources.stream()
                .flatMap(source ->
                        odd.apply(columnOf(source)).map(sample -> source.file().name() + " has " + sample).stream())
                .findFirst()
                .ifPresent(reason -> listener.notice("column " + name + " is text, because " + reason + "; --type "
                        + name + "=TYPE chooses another type"));
        return SqlType.TEXT;
    }

    private long count(ColumnSurvey.Kind kind) {
        return sources.stream()
                .mapToLong(source -> columnOf(source).count(kind))
                .sum();
    }

    private ColumnSurvey columnOf(Source source) {
        return source.file().survey(listener).column(source.field().index());
    }
}
