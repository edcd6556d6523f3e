package dev.mart.bench.logic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Writes a result as the suite's files do.
final class Answers {
    private Answers() {}

    /// The lines to hold against those that `question` expects.
    static List<String> of(ResultSet result, Script.Question question) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        if (width != question.types().length()) {
            return List.of(width + " columns");
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int column = 0; column < width; column++) {
                row.add(format(result.getObject(column + 1), question.types().charAt(column)));
            }
            rows.add(row);
        }
        if (question.order().equals("rowsort")) {
            rows.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
        }
        Stream<String> all = rows.stream().flatMap(List::stream);
        List<String> values = (question.order().equals("valuesort") ? all.sorted() : all).toList();
        return question.expected().size() == 1 && question.expected().getFirst().contains(" values hashing to ")
                ? List.of(hash(values))
                : values;
    }

    private static String format(@Nullable Object value, char type) {
        return switch (value) {
            case null -> "NULL";
            case Number number when type == 'I' -> Long.toString(number.longValue());
            case Number number
            when type == 'R' ->
                new BigDecimal(number.doubleValue())
                        .setScale(3, RoundingMode.HALF_EVEN)
                        .toPlainString();
            // SQLite reads text that is no number as zero.
            case String text when type == 'I' -> Long.toString(Objects.requireNonNullElse(Longs.tryParse(text), 0L));
            default -> value.toString().isEmpty() ? "(empty)" : value.toString();
        };
    }

    @SuppressWarnings("deprecation") // The suite's hashes are MD5.
    private static String hash(List<String> values) {
        Hasher md5 = Hashing.md5().newHasher();
        values.forEach(value -> md5.putString(value + "\n", UTF_8));
        return values.size() + " values hashing to " + md5.hash();
    }
}
