package dev.mart.server.load;

import com.google.common.base.Ascii;
import java.util.Set;

/// The words that exports write for a missing number or date. In a column of text they are text: NA is Namibia.
final class MissingValues {
    private static final Set<String> WORDS = Set.of("", "na", "n/a", "#n/a", "null", "\\n", "nan");

    private MissingValues() {}

    static boolean includes(String text) {
        return WORDS.contains(Ascii.toLowerCase(text));
    }
}
