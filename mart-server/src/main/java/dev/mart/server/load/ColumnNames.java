package dev.mart.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Makes the names of columns from a file's headers, and finds the column that a header means.
final class ColumnNames {
    /// Leaves room under the limit of 63 bytes for a number that tells two apart.
    private static final int MAX_BYTES = 57;

    private static final Pattern OTHER_CHARACTERS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

    private ColumnNames() {}

    static String numbered(int index) {
        return "column" + (index + 1);
    }

    /// Names that are easy to type and all differ: "Unit price (%)" becomes `unit_price_percent`.
    static List<String> of(List<Field> fields) {
        Set<String> names = new LinkedHashSet<>();
        for (Field field : fields) {
            String stem = simplify(field.header());
            stem = stem.isEmpty() ? numbered(field.index()) : stem;
            String name = stem;
            for (int number = 2; !names.add(name); number++) {
                name = stem + "_" + number;
            }
        }
        return List.copyOf(names);
    }

    /// The index of the one name that is `wanted`, or failing that differs only in case, spaces and punctuation.
    static OptionalInt find(String wanted, List<String> names) {
        if (names.contains(wanted)) {
            return OptionalInt.of(names.indexOf(wanted));
        }
        String simple = simplify(wanted);
        return only(
                names,
                name -> name.equals(simple),
                name -> simplify(name).replace("_", "").equals(simple.replace("_", "")));
    }

    private static OptionalInt only(List<String> names, Predicate<String> best, Predicate<String> otherwise) {
        Predicate<String> fits = names.stream().anyMatch(best) ? best : otherwise;
        int[] found = IntStream.range(0, names.size())
                .filter(index -> fits.test(names.get(index)))
                .toArray();
        return found.length == 1 ? OptionalInt.of(found[0]) : OptionalInt.empty();
    }

    private static String simplify(String header) {
        String lower = Normalizer.normalize(header, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replace("%", " percent ");
        CharBuffer name = CharBuffer.wrap(
                CharMatcher.is('_').trimFrom(OTHER_CHARACTERS.matcher(lower).replaceAll("_")));
        UTF_8.newEncoder().encode(name, ByteBuffer.allocate(MAX_BYTES), true);
        return name.flip().toString();
    }
}
