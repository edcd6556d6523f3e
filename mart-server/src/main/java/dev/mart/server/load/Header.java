package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Finds the names of a table's columns among the first rows of a grid, below any title.
final class Header {
    static final String HINT = "Give the line with the columns' names as --header-line N, or 0 if there is none.";

    private static final Pattern YEAR = Pattern.compile("(?:19|20)\\d\\d");

    private Header() {}

    /// The index of the header among `rows`, none of which is blank.
    static int find(List<Row> rows) {
        int widest = rows.stream().mapToInt(Row::filled).max().orElse(0);
        boolean isTable = 2 * rows.stream().filter(row -> row.filled() > 1).count() >= rows.size();
        return IntStream.range(0, isTable ? rows.size() : 0)
                .filter(index ->
                        rows.get(index).filled() >= (rows.get(index).text(0).startsWith("#") ? widest : 2))
                .findFirst()
                .orElse(0);
    }

    /// The fields of a header that [#find] chose, unless the rows below it make the choice doubtful.
    static List<Field> checked(Row header, List<Row> below) {
        for (int cell = 0; cell < width(header, below); cell++) {
            String name = header.text(cell).strip();
            if (looksLikeData(name)) {
                throw SqlError.of(
                                SqlState.BAD_COPY_FILE_FORMAT,
                                "line %d should name the columns, but has the value \"%s\"",
                                header.line(),
                                name)
                        .hint(HINT);
            }
            // Data frames are saved with no name for their index.
            if (name.isEmpty() && cell > 0 && 2 * filledIn(cell, below) > below.size()) {
                throw SqlError.of(
                                SqlState.BAD_COPY_FILE_FORMAT,
                                "line %d should name the columns, but has no name for column %d",
                                header.line(),
                                cell + 1)
                        .hint(HINT);
            }
        }
        return fields(header, below, cell -> cell == 0 && filledIn(cell, below) > 0);
    }

    /// The fields of a header that the user chose. Columns with values but no name are numbered.
    static List<Field> given(Row header, List<Row> below) {
        return fields(header, below, cell -> filledIn(cell, below) > 0);
    }

    static List<Field> numbered(int width) {
        return IntStream.range(0, width)
                .mapToObj(cell -> new Field(cell, ColumnNames.numbered(cell), null))
                .toList();
    }

    private static List<Field> fields(Row header, List<Row> below, IntPredicate keepUnnamed) {
        List<Field> fields = new ArrayList<>();
        for (int cell = 0; cell < width(header, below); cell++) {
            String name = header.text(cell).strip();
            if (name.indexOf('\0') >= 0) {
                throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "line %d has NUL characters", header.line())
                        .hint("If the file is text, name its encoding, as in --encoding UTF-16LE.");
            }
            if (!name.isEmpty() || keepUnnamed.test(cell)) {
                fields.add(new Field(cell, name.isEmpty() ? ColumnNames.numbered(cell) : name, null));
            }
        }
        return fields;
    }

    private static int width(Row header, List<Row> below) {
        return below.stream().mapToInt(Row::count).reduce(header.count(), Math::max);
    }

    private static long filledIn(int cell, List<Row> rows) {
        return rows.stream().filter(row -> !row.isBlank(cell)).count();
    }

    private static boolean looksLikeData(String text) {
        return !YEAR.matcher(text).matches()
                && (Arrays.stream(DecimalMark.values()).anyMatch(mark -> WrittenNumber.parse(text, mark) != null)
                        || Arrays.stream(DateOrder.values())
                                .anyMatch(order -> WrittenMoment.parse(text, order) != null));
    }
}
